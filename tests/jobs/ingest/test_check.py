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


def add_to_graphs(folder, setting):
    config = folder / "exonym.toml"
    config.write_text(config.read_text().replace("[graphs]", f"[graphs]\n{setting}"))


def test_a_mistyped_predicate_is_pointed_out(tmp_path, cities, capsys):
    cities(tmp_path)
    add_to_graphs(tmp_path, 'predicates = ["contry"]')
    for language in ("en", "de"):
        (tmp_path / f"{language}.tsv").write_text("a\tcountry\tb\na\tlabel\tBonn\n")
    main(["-C", str(tmp_path), "check"])
    said = " ".join(capsys.readouterr().err.split())
    assert "lists 'contry', which no entity has" in said
    assert "The en graph has no triples" in said


def test_hops_from_no_mention_names_its_cause(tmp_path, cities):
    cities(tmp_path)
    add_to_graphs(tmp_path, "hops = 1")
    (tmp_path / "en.tsv").write_text("Xanadu\tnear\tAlph\n")
    (problem,) = Project(tmp_path).check()["problems"]
    assert "mentions no entity of the en graph" in problem
