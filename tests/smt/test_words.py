import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from exonym.corpus.convention import observe_convention
from exonym.corpus.tokens import Tokeniser
from exonym.smt.bitext import read_bitext
from exonym.smt.words import join, spell


def convention(language, *sample):
    return observe_convention(Tokeniser(language), sample)


@given(st.text('aZé9 .,-"()|<>￭&;ß½'))
def test_any_text_comes_back_as_it_was_written(text):
    german = convention("de", "Ein Satz.")
    assert join(german, spell(german, text)) == unicodedata.normalize("NFC", " ".join(text.split()))


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("ja", "京都大学（Kyoto University）は、１８９７年に A1 を設立した。"),
        ("zh", "乙酰 水杨酸 是 阿司匹林 。"),
        ("en", "it &apos;s a well-known &quot; fact &quot; ."),
        ("th", "ฉันไป กรุงเทพ"),
    ],
)
def test_a_corpus_keeps_its_convention(language, text):
    written = convention(language, text)
    assert join(written, spell(written, text)) == text


def test_capitals_that_only_start_a_line_are_learnt_and_put_back():
    pairs = [
        ("The dog", '"Der Hund"'),
        ("Yes the dog", "Ja der Hund"),
        ("Dogs", "Hund"),
        ("and so", "und so"),
    ]
    bitext = read_bitext(pairs, Tokeniser("en"), convention("de", "Ein Satz."))
    words = [bitext.target.vocabulary[token].strip() for token in bitext.target.tokens]
    assert " ".join(words) == '" der Hund " Ja der Hund Hund und so'
    assert bitext.orthography.write(["(\t", "der", "Hund"], "(The dog") == "(Der Hund"
    assert bitext.orthography.write(["der", "Hund"], "the dog") == "der Hund"
    assert bitext.orthography.write(["iPhone"], "The phone") == "iPhone"
