import pytest

from exonym.nmt.pretrained.typography import TypographyCounter


def learnt(*memory):
    counter = TypographyCounter(knows=lambda character: character not in "ÄÖ")
    for text in memory * 3:
        counter.add(text)
    return counter.result()


@pytest.mark.parametrize(
    ("memory", "written", "wanted"),
    [
        (["Er sagte »ja« dazu…"], 'Ein „Nein“ oder "Doch" also...', "Ein »Nein« oder »Doch« also…"),
        (["Ja – nein, E-Mail"], "Gut - Nord-Ost", "Gut – Nord-Ost"),
        (["Ah bon\u00a0? l’eau est là"], "Et l'ami ?", "Et l’ami\u00a0?"),
        (["是，有1,000个？"], "好,要2,500吗?", "好，要2,500吗？"),
        (["Ärger und Öl"], "Arger im Argernis", "Ärger im Argernis"),
        (["Ofen, Ofen und Öfen"], "Ofen", "Ofen"),
        (["so…", "so..."], "ja... ja…", "ja... ja…"),
        ([], 'a "b" - c...', 'a "b" - c...'),
    ],
)
def test_a_translation_is_written_as_the_memory_is(memory, written, wanted):
    assert learnt(*memory).apply(written) == wanted


def test_a_name_keeps_its_own_spelling():
    assert learnt("geht’s").apply("Li'sar geht's", keep=[(0, 6)]) == "Li'sar geht’s"
