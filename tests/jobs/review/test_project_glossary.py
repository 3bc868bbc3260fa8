import pytest

from exonym import ExonymError


def targets(linked):
    return [[name["target"] for name in line["names"]] for line in linked]


def test_a_projects_glossary_follows_its_pairs_and_reviews(project, tmp_path):
    lines = ["From Nuremberg to Cologne", "Nothing"]
    with pytest.raises(ExonymError, match="No pairs have been induced"):
        project.glossary()
    project.induce()
    before = project.glossary()
    assert targets(project.link(lines)) == [["Nürnberg", "Köln"], []]

    (tmp_path / "reviewed.csv").write_text("Nuremberg,Noris\n")
    (tmp_path / "own.csv").write_text("Cologne,Cöln\n")
    project.review(tmp_path / "reviewed.csv")
    assert targets(project.link(lines, glossary=tmp_path / "own.csv")) == [["Noris", "Cöln"], []]
    assert targets(before.link(lines)) == [["Nürnberg", "Köln"], []]

    (tmp_path / "reviewed.csv").write_text("source,target,decision\nMunich,Monaco,rejected\n")
    project.review(tmp_path / "reviewed.csv")
    (tmp_path / "translated.tsv").write_text("To Nuremberg\tNach Noris\nTo Munich\tNach Monaco\n")
    problems = project.audit(tmp_path / "translated.tsv")["problems"]
    assert [(p["place"], p["kind"]) for p in problems] == [
        ("line 2", "missing-term"),
        ("line 2", "forbidden-term"),
    ]
