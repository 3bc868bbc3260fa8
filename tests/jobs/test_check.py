import json

import pytest

from exonym import Project
from exonym.cli.main import main


@pytest.fixture(autouse=True)
def no_servers(own_servers, tmp_path):
    yield
    assert not (tmp_path / ".exonym").exists()


def test_sizes_and_mentions_are_reported(tmp_path, cities):
    found = cities(tmp_path).check()
    assert found["problems"] == []
    assert found["sizes"]["de graph"] == {"entities": 11, "triples": 7, "without a name": 0}
    assert found["sizes"]["train corpus"] == {
        "pairs": 54,
        "en entities mentioned": 9,
        "de entities mentioned": 9,
    }


def test_every_bad_file_is_named_in_one_go(tmp_path, cities, capsys):
    cities(tmp_path)
    (tmp_path / "en.tsv").write_text("a\tr\tb\nc d\n")
    (tmp_path / "train.de").write_text("eins\n")
    assert main(["-C", str(tmp_path), "check", "--json"]) == 2
    graph, corpus = json.loads(capsys.readouterr().out)["problems"]
    assert "en.tsv, line 2" in graph
    assert "train.de has 1 lines" in corpus


def test_a_corpus_the_wrong_way_round_is_noticed(tmp_path, cities):
    cities(tmp_path)
    config = tmp_path / "exonym.toml"
    config.write_text(config.read_text().replace("train.en", "train.x").replace("train.de", "train.en"))
    (tmp_path / "train.de").rename(tmp_path / "train.x")
    (problem,) = Project(tmp_path).check()["problems"]
    assert "in the order en, de" in problem
