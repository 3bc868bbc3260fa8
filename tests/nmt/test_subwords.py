import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from exonym.nmt.subwords import END, FIRST_TEXT_ID, MARKERS, learn_subwords


@pytest.fixture(scope="module")
def subwords():
    return learn_subwords(
        ["Köln liegt am Rhein", "京都は古都である", "a <name> b <as> c </name> </s>"] * 9, 200
    )


@given(st.text() | st.text("▁ ⁇▅a京<>\t"))
@example("  Ko\u0308ln\tＮＨＫ ▁x▁ 𠮷\x00\r\u2028 ")
@example(" ".join([*MARKERS, "<s></s><pad><unk><0x0A>"]))
def test_any_text_survives_and_is_never_a_control_symbol(subwords, text):
    *ids, last = subwords.encode([text])[0]
    assert subwords.decode(ids) == text
    assert last == END
    assert min(ids) >= FIRST_TEXT_ID


def test_frequent_words_become_one_subword(subwords):
    assert len(subwords.encode(["Köln Rhein"])[0]) == 3


@pytest.mark.parametrize("sample", [[], [""], ["a"], ["\x00\t▅▁"], ["x" * 70_000]], ids=range(5))
def test_any_corpus_is_enough(sample):
    subwords = learn_subwords(sample, 30_000)
    assert subwords.decode(subwords.encode(["Köln"])[0]) == "Köln"


def test_thousands_of_characters_fit_beside_few_merges():
    kanji = [chr(0x4E00 + number) for number in range(5000)]
    subwords = learn_subwords(["".join(kanji[start : start + 10]) for start in range(0, 5000, 10)], 5)
    assert max(map(len, subwords.encode(kanji))) == 3


def test_a_rare_character_is_spelt_in_bytes_unless_required():
    subwords = learn_subwords(["abc " * 200] * 3000 + ["雲南"], 5, required="南省")
    assert [len(ids) for ids in subwords.encode(["abc雲", "abc南", "abc省"])] == [5, 3, 3]
