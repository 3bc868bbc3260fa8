"""The whole pipeline, through the command line, on the demo's data."""

import io
import json
import re
import subprocess
import sys
from contextlib import redirect_stdout
from urllib.parse import urlsplit

import pytest
from psycopg.conninfo import conninfo_to_dict

from exonym import ExonymError, Project, Translator
from exonym.cli.main import main
from exonym.evaluation.names import name_accuracy
from exonym.formats.lines import read_lines


def exonym(*arguments):
    with redirect_stdout(io.StringIO()) as out:
        assert main([str(argument) for argument in arguments]) == 0
    return out.getvalue()


@pytest.fixture(scope="module")
def demo(tmp_path_factory, shared_servers, ray_started):
    folder = tmp_path_factory.mktemp("demo")
    return folder, json.loads(exonym("demo", folder, "--json"))


def test_the_baseline_fails_on_names_found_only_in_the_graphs_and_the_enhanced_model_gets_them(demo):
    folder, result = demo
    for side, language in enumerate(("en", "ru")):
        corpus = (folder / f"cldr/train.{language}").read_text()
        assert not any(line.split("\t")[side] in corpus for line in read_lines(folder / "cldr/names.tsv"))
    scores = {(row["set"], row["model"]): row for row in result["scores"]}
    assert scores["names", "baseline"]["name_accuracy"] < 0.15
    assert scores["names", "enhanced"]["name_accuracy"] > 0.8
    assert scores["test", "baseline"]["bleu"] > 85 < scores["test", "enhanced"]["bleu"]
    assert len({row["steps"] for row in result["scores"]}) == 1


def test_a_second_demo_redoes_nothing_and_its_suggestions_work(demo, capsys, tmp_path, monkeypatch):
    folder, result = demo
    shown = exonym("demo", folder)
    assert "sentences are generated" in shown
    assert result["samples"][0]["enhanced"] in shown
    assert capsys.readouterr().err.count("model: up to date") == 2
    monkeypatch.chdir(tmp_path)
    for arguments in result["next"][:-1]:
        assert exonym("-C", folder, *arguments).count("\n") >= 2


def test_the_pairs_are_as_precise_as_asked(demo):
    folder, _ = demo
    (scores,) = json.loads(exonym("-C", folder, "evaluate", "--json", "--links", folder / "cldr/links.tsv"))
    assert scores["precision"] > 0.9 < scores["recall"]


def test_an_exported_model_translates_a_line_for_a_line_without_its_project(demo, tmp_path):
    folder, _ = demo
    exonym("-C", folder, "export", "model", tmp_path / "model")
    command = [sys.executable, "-m", "exonym", "translate", "--model", "model"]
    sources = b"\r\n" + (folder / "cldr/names.en").read_bytes()
    blank, *outputs = (
        subprocess.run(command, input=sources, capture_output=True, check=True, cwd=tmp_path)
        .stdout.decode()
        .splitlines()
    )
    assert blank == ""
    assert (
        name_accuracy(outputs, [line.split("\t")[1] for line in read_lines(folder / "cldr/names.tsv")]) > 0.8
    )

    (tmp_path / "site").mkdir()
    (tmp_path / "site/manifest.json").write_text("{}")
    with pytest.raises(ExonymError, match="not a model folder"):
        Project(folder).export_model(tmp_path / "site")

    glossary = tmp_path / "model/glossary.json"
    entries = glossary.read_text()
    glossary.write_text(entries[:100])
    with pytest.raises(ExonymError, match=r"glossary\.json is damaged"):
        Translator(tmp_path / "model")
    exonym("-C", folder, "export", "model", tmp_path / "model", "--glossary-only")
    assert glossary.read_text() == entries


def test_a_users_own_terms_are_used_and_shown(demo, tmp_path, monkeypatch, capfdbinary):
    (tmp_path / "terms.csv").write_text("en;ru\r\nZedland;Зед𠮷ландия\r\n", "utf-8-sig")
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(b"Where is Zedland?\n")))
    assert main(["-C", str(demo[0]), "translate", "--json", "--glossary", str(tmp_path / "terms.csv")]) == 0
    result = json.loads(capfdbinary.readouterr().out)
    assert result["translation"] == "Где находится Зед𠮷ландия?"
    assert [(name["source"], name["start"], name["origin"]) for name in result["names"]] == [
        ("Zedland", 9, "user")
    ]


def test_the_report_needs_no_other_file(demo):
    page = (demo[0] / "report.html").read_text()
    assert "<svg" in page
    assert "induced K−D" in page
    assert not re.search('<(script|link|img)|href="[^#]', page)


def test_no_password_is_in_what_a_project_writes_or_prints(demo, shared_servers, capsys):
    folder, _ = demo
    written = [
        exonym("-C", folder, "status", "--json"),
        exonym("-C", folder, "runs"),
        capsys.readouterr().err,
    ]
    files = [path for path in folder.rglob("*") if path.is_file()]
    assert {"report.html", "manifest.json"} < {path.name for path in files}
    passwords = (
        conninfo_to_dict(shared_servers["postgres"])["password"],
        urlsplit(shared_servers["neo4j"]).password,
    )
    for password in passwords:
        assert password not in "".join(written)
        assert not [path for path in files if password.encode() in path.read_bytes()]


def test_a_review_takes_effect_without_retraining(demo, tmp_path):
    folder, _ = demo
    name = next(read_lines(folder / "cldr/names.tsv")).split("\t")[0]
    (tmp_path / "terms.tsv").write_text(f"{name}\tНигдения\n")
    exonym("-C", folder, "review", tmp_path / "terms.tsv")
    project = Project(folder)
    assert list(project.translator().translate([f"Where is {name}?"])) == ["Где находится Нигдения?"]
    assert not project.status()["transformer_enhanced_model"]["stale"]


def test_translating_warns_of_a_graph_that_has_changed(demo):
    graph = next((demo[0] / "cldr").glob("en.*"))
    graph.write_text(graph.read_text() + "\n")
    for _ in range(2):
        with pytest.warns(UserWarning, match="`exonym refresh` brings it up to date"):
            Project(demo[0]).translator()
