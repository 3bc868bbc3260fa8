import pytest

from exonym import ExonymError
from exonym.evaluation.scores import corpus_scores, p_value


@pytest.mark.parametrize(
    ("output", "reference", "bleu"),
    [
        ("a b c d e", "a b c d e", 100),
        ("A B C D E", "a b c d e", 100),
        ("a b c d x", "a b c d e", 100 * (4 / 5 * 3 / 4 * 2 / 3 * 1 / 2) ** 0.25),
        ("", "a b c d e", 0),
    ],
)
def test_bleu(output, reference, bleu):
    assert corpus_scores([output], [reference], "en").bleu == pytest.approx(bleu)


def test_chrf_keeps_case():
    assert corpus_scores(["Köln"], ["Köln"], "de").chrf == 100
    assert corpus_scores(["KÖLN"], ["köln"], "de").chrf == 0


@pytest.mark.parametrize(
    ("language", "tokeniser"),
    [("de", "13a"), ("zh-CN", "zh"), ("ZH", "zh"), ("ja_JP", "ja-mecab"), ("ko", "ko-mecab"), ("th", "char")],
)
def test_the_signature_names_the_languages_tokeniser(language, tokeniser):
    scores = corpus_scores(["a"], ["a"], language)
    assert f"|tok:{tokeniser}" in scores.bleu_signature
    assert "case:lc" in scores.bleu_signature
    assert "nc:6" in scores.chrf_signature


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("th", "ฉันไปเชียงใหม่พรุ่งนี้"),
        ("lo", "ຂ້ອຍໄປວຽງຈັນມື້ອື່ນ"),
        ("km", "ខ្ញុំទៅភ្នំពេញថ្ងៃស្អែក"),
        ("my", "ကျွန်တော်ရန်ကုန်ကိုသွားမယ်"),
        ("ko", "서울에서 만났습니다"),
    ],
)
def test_a_perfect_translation_with_few_spaces_scores_100(language, text):
    assert corpus_scores([text], [text], language).bleu == pytest.approx(100)


def test_japanese_is_scored_by_words():
    assert corpus_scores(["京都は日本の古い都である"], ["奈良は日本の古い都である"], "ja_JP").bleu > 80


@pytest.mark.parametrize(("outputs", "references"), [([], []), (["a"], ["a", "b"])])
def test_nothing_or_unequal_lengths_are_refused(outputs, references):
    with pytest.raises(ExonymError):
        corpus_scores(outputs, references, "en")


def test_only_a_steady_difference_is_significant():
    references = [f"this is line {number} of the test set" for number in range(60)]
    worse = [line.replace("line", "row") for line in references]
    assert p_value(references, worse, references, "en") < 0.01
    assert p_value([references[0], *worse[1:]], [*worse[:-1], references[-1]], references, "en") > 0.3
    assert p_value(worse, worse, references, "en") == 1
    assert p_value([line.upper() for line in worse], worse, references, "en") == 1
