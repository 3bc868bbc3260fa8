import pytest

from exonym.corpus.convention import Convention
from exonym.corpus.tokens import Tokeniser
from exonym.glossary.lexicon import Lexicon
from exonym.glossary.linking import Linker
from exonym.smt.sources import read_sources


@pytest.mark.parametrize(
    ("language", "term", "text", "name"),
    [
        ("ko", "서울", "내일 서울에서 만나요", "서울에서"),
        ("ar", "مصر", "هنا،وَبِمِصْرَ أعيش", "وَبِمِصْرَ"),
        ("he", "ירושלים", "אני גר בירושלים", "בירושלים"),
    ],
)
def test_a_name_is_translated_together_with_its_clitics(language, term, text, name):
    lexicon = Lexicon((language, "en"), Convention(Tokeniser("en"), False, False, False))
    sources = read_sources(Tokeniser(language), [Linker(lexicon.with_terms([(term, "x")])).link(text)])
    ((start, stop, _),) = sources.names
    assert sources.written[start:stop] == [name]
