import random
from difflib import SequenceMatcher

import pytest

from exonym.translation import fuzzy
from exonym.translation.fuzzy import FuzzyIndex, FuzzyMatch

MEMORY = [
    ("The orcs attack the castle at dawn.", "Die Orks greifen die Burg im Morgengrauen an."),
    ("The elves defend the castle.", "Die Elfen verteidigen die Burg."),
    ("Save the game", "Spiel speichern"),
    ("Bread is sold in the market on most days of the week.", "Brot gibt es auf dem Markt."),
]


def sources(index, text, limit=3):
    return [match.source for match in index.closest(text, limit)]


def test_the_closest_segments_come_first_and_unlike_ones_not_at_all():
    index = FuzzyIndex(MEMORY)
    assert index.closest("The ORCS attack the village at dawn!", 3) == [
        FuzzyMatch(*MEMORY[0], pytest.approx(12 / 14)),
        FuzzyMatch(*MEMORY[1], pytest.approx(4 / 12)),
    ]
    assert sources(index, "The orcs attack the village at dawn!", 1) == [MEMORY[0][0]]


@pytest.mark.parametrize("text", ["", "?!", "nothing known"])
@pytest.mark.parametrize("memory", [[], [("...", "…")], MEMORY])
def test_a_text_that_shares_no_word_has_no_match(memory, text):
    assert FuzzyIndex(memory).closest(text, 3) == []


def test_a_source_counts_once_with_its_last_translation_and_the_very_text_is_first():
    index = FuzzyIndex([("save!", "!"), ("Save", "Retten"), ("Save", "Speichern"), ("Save", " ")])
    assert [match.target for match in index.closest("Save", 3)] == ["Speichern", "!"]


@pytest.mark.parametrize(
    ("near", "far", "text"),
    [
        ("彼は京都で生まれた。", "明日は雨が降るでしょう。", "彼女は京都で生まれた。"),
        ("ฉันชอบกินข้าวผัด", "วันนี้อากาศร้อน", "เขาชอบกินข้าวผัด"),
        ("서울에 갑니다", "비가 옵니다 오늘은", "서울로 갑니다"),
        ("वह दिल्ली में रहता है", "आज बारिश होगी", "वह मुंबई में रहता है"),
        ("Он живёт в Москве", "Сегодня идёт дождь", "ОН ЖИВЁТ в Туле"),
    ],
)
def test_every_script_is_matched(near, far, text):
    assert sources(FuzzyIndex([(far, "x"), (near, "y")]), text) == [near]


def test_it_finds_what_comparing_with_every_segment_finds_though_it_skips_common_words(monkeypatch):
    monkeypatch.setattr(fuzzy, "_MAX_POSTINGS", 100)
    chance = random.Random(0)
    vocabulary = [f"w{rank}" for rank in range(500)]
    zipf = [1 / (rank + 1) for rank in range(500)]
    segments = [chance.choices(vocabulary, zipf, k=10) for _ in range(400)]
    index = FuzzyIndex((" ".join(words), "x") for words in segments)
    for segment in segments[:15]:
        words = [*segment[:4], "new", *segment[6:]]
        best = max(SequenceMatcher(None, other, words, autojunk=False).ratio() for other in segments)
        assert index.closest(" ".join(words), 1)[0].similarity == best
