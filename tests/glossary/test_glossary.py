from dataclasses import asdict

import pytest

from exonym import ExonymError, Glossary
from exonym.glossary.lexicon_files import write_lexicon

LANGUAGES = ("en", "de")


def found(glossary, text):
    return [(match.source, match.target) for match in glossary.find(text)]


def test_a_match_says_where_it_is_and_what_it_means():
    glossary = Glossary([("Cologne", "Köln"), ("torque wrench", "Drehmomentschlüssel")], LANGUAGES)
    wrench, cologne = glossary.find("A torque  wrench from COLOGNE")
    assert (wrench.start, wrench.stop, wrench.source) == (2, 16, "torque  wrench")
    described = {"source": "COLOGNE", "target": "Köln", "start": 22, "stop": 29}
    described |= {"source_id": None, "target_id": None, "origin": "user", "probability": 1.0}
    assert asdict(cologne) == described
    assert list(glossary.link(["", "A broken wrench, from COLOGNE"])) == [
        {"names": []},
        {"names": [described]},
    ]
    with pytest.raises(TypeError, match=r"pass \[line\]"):
        glossary.link("Cologne")


def test_pairs_come_as_tuples_a_dict_or_records_and_the_first_target_is_used():
    glossary = Glossary(iter([(" Cologne", "Köln "), ["Cologne", "Cöln"], ("Vienna", "Wien")]), LANGUAGES)
    assert [(entry.source, entry.target) for entry in glossary] == [("Cologne", "Köln"), ("Vienna", "Wien")]
    assert (len(glossary), glossary.source_language, glossary.target_language) == (2, "en", "de")
    assert list(Glossary({"Cologne": "Köln", "Vienna": "Wien"}, LANGUAGES)) == list(glossary)
    assert list(Glossary(glossary, LANGUAGES)) == list(glossary)
    assert Glossary([], LANGUAGES).find("Cologne") == []


@pytest.mark.parametrize(
    ("pairs", "languages", "message"),
    [
        ([("Cologne", " ")], LANGUAGES, "neither blank"),
        ([("Cologne", None)], LANGUAGES, "neither blank"),
        ([("Cologne", "Köln", "city")], LANGUAGES, "two texts"),
        (("NY", "LA"), LANGUAGES, "'NY' is not a source term with a translation"),
        ([], "en", "a source and a target language"),
        ([], ("English", "de"), "'English' is not a language code"),
        ([], ("en", "EN"), "must differ"),
    ],
)
def test_a_mistake_is_named(pairs, languages, message):
    with pytest.raises(ExonymError, match=message):
        Glossary(pairs, languages)


def test_a_file_of_terms_needs_its_languages(tmp_path):
    (path := tmp_path / "terms.csv").write_text("German;English\nKöln;Cologne\n")
    assert found(Glossary.read(str(path), LANGUAGES), "in Cologne") == [("Cologne", "Köln")]
    with pytest.raises(ExonymError, match="which languages"):
        Glossary.read(path)


def test_a_models_glossary_chooses_by_the_sentence_and_takes_terms_on_top(lexicon, tmp_path):
    with pytest.raises(ExonymError, match="Only a model that takes names"):
        Glossary.read(tmp_path)
    write_lexicon(tmp_path / "glossary.json", lexicon)
    glossary = Glossary.read(tmp_path)
    assert list(Glossary.read(tmp_path / "glossary.json", ("en", "ja"))) == list(glossary)
    titans = {(e.source_id, e.target_id, e.target, e.confidence) for e in glossary if e.source == "Titan"}
    assert titans == {("moon", "MOON", "タイタン", 0.9), ("god", "GOD", "ティーターン", 0.9)}
    assert all(entry.target for entry in glossary)
    assert found(glossary, "There Zeus fought a Titan.") == [("Titan", "ティーターン")]
    with pytest.raises(ExonymError, match="from en to ja, not en to de"):
        Glossary.read(tmp_path, LANGUAGES)

    (tmp_path / "terms.tsv").write_text("China\t中華\n")
    own = glossary.with_terms(tmp_path / "terms.tsv")
    assert found(own, "China and Idaho") == [("China", "中華"), ("Idaho", "アイダホ州")]
    assert found(glossary, "in China") == [("China", "中国")]
