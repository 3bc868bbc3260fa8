import pytest

from exonym.jobs.reporting import exports

pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


def test_an_interrupted_corpus_export_leaves_the_last_one_whole(project, tmp_path, monkeypatch):
    def written():
        return {path.name: path.read_text() for path in (tmp_path / "out").iterdir()}

    def interrupt_the_last_file(path, lines, write=exports.write_lines):
        if path.name.endswith("train.de"):
            raise KeyboardInterrupt
        return write(path, lines)

    project.induce()
    project.export_corpus(tmp_path / "out", repeat=1)
    before = written()
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(exports, "write_lines", interrupt_the_last_file)
        project.export_corpus(tmp_path / "out", repeat=3)
    assert written() == before
    total = project.export_corpus(tmp_path / "out", repeat=3)
    assert [written()[f"train.{code}"].count("\n") for code in ("en", "de")] == [total, total]
