import pytest

from exonym.core.errors import ExonymError
from exonym.core.progress import Step
from exonym.corpus.parallel import read_pairs


def unit(*texts):
    return "<tu>" + "".join(f'<tuv xml:lang="{tag}"><seg>{text}</seg></tuv>' for tag, text in texts) + "</tu>"


@pytest.fixture
def read(tmp_path):
    def read(*units, languages=("en", "zh"), encoding="utf-8", end="</body></tmx>"):
        top = f'<?xml version="1.0" encoding="{encoding}"?>\n<!DOCTYPE tmx SYSTEM "tmx14.dtd">\n'
        text = f'{top}<tmx xmlns="http://www.lisa.org/tmx14"><header/><body>{"".join(units)}{end}'
        (tmp_path / "memory.tmx").write_text(text, encoding, newline="\r\n")
        pairs = read_pairs([tmp_path / "memory.tmx"], languages, "utf-8", step := Step(""))
        return [pair.texts for pair in pairs], step.counts

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gbk"])
def test_a_language_matches_in_any_case_and_region(read, encoding):
    units = unit(("EN", "a"), ("zh_CN", "甲")), unit(("zh-CN", "乙"), ("de", "x"), ("en-US", "b"))
    assert read(*units, unit(("en", "c"), ("de", "y")), unit(("en", "d"), ("zh", "")), encoding=encoding) == (
        [("a", "甲"), ("b", "乙")],
        {"units without both en and zh": 1, "dropped for an empty side": 1},
    )


@pytest.mark.parametrize(
    ("segment", "text"),
    [
        ('Visit <g id="1">Köln</g><ph>&lt;br/&gt;</ph> today', "Visit Köln today"),
        ('<bpt i="1">&lt;b&gt;</bpt>A &amp; <hi>B</hi><ept i="1">&lt;/b&gt;</ept>', "A & B"),
        ('Visit<ph>&lt;br/&gt;</ph>B<ph>&lt;b&gt;</ph>onn<ph type="lb"/>now', "Visit Bonn now"),
        ("\n   two\n   lines <x/> <![CDATA[<3]]>\n", "two lines <3"),
    ],
)
def test_a_segment_keeps_its_words_and_loses_its_codes(read, segment, text):
    assert read(unit(("en", segment), ("zh", "甲")))[0] == [(text, "甲")]


def test_two_varieties_of_one_language_stay_apart(read):
    units = unit(("zh-TW", "軟體"), ("zh-CN", "软件")), unit(("zh-TW", "滑鼠"))
    assert read(*units, languages=("zh-CN", "zh-TW"))[0] == [("软件", "軟體")]


@pytest.mark.parametrize(
    ("language", "texts"), [("zh-CN", ["软件"]), ("zh-HK", ["軟體", "滑鼠"]), ("zh", ["软件", "滑鼠"])]
)
def test_a_region_gets_its_own_script(read, language, texts):
    units = unit(("en", "a"), ("zh-Hant", "軟體"), ("zh-Hans", "软件")), unit(("en", "b"), ("zh-TW", "滑鼠"))
    assert [target for _, target in read(*units, languages=("en", language))[0]] == texts


def test_the_cause_of_an_unusable_memory_is_named(read):
    with pytest.raises(ExonymError, match=r"no unit with both en and zh\. Its languages are de, en"):
        read(unit(("en", "a"), ("de", "b")))
    with pytest.raises(ExonymError, match="line 3: this is not well-formed XML"):
        read(unit(("en", "a"), ("zh", "甲")), end="")
    with pytest.raises(ExonymError, match="the entity &nbsp; is not declared"):
        read(unit(("en", "a&nbsp;b"), ("zh", "甲")))
