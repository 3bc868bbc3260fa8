import pytest
from hypothesis import given
from hypothesis import strategies as st

from exonym.core.annotation import Link, Name, Sentence
from exonym.translation.splitting import join_pieces, split_line, split_sentences


def pieces_of(line, limit):
    return [piece.text for piece in split_line(Sentence(line), lambda piece: len(piece.text) <= limit)]


@pytest.mark.parametrize(
    ("line", "limit", "pieces"),
    [
        ("One. Two.", 9, ["One. Two."]),
        ('One. "Two!" Pi is 3.14', 15, ["One.", '"Two!"', "Pi is 3.14"]),
        ("京都だ。「奈良だ。」大阪", 8, ["京都だ。", "「奈良だ。」", "大阪"]),
        ("aa bb, cc dd ee ff", 12, ["aa bb,", "cc dd ee ff"]),
        ("aa bb cc dd", 6, ["aa bb", "cc dd"]),
        ("abcdef", 3, ["abc", "def"]),
        (" \t", 3, []),
    ],
)
def test_a_long_line_is_cut_at_its_strongest_boundaries(line, limit, pieces):
    assert pieces_of(line, limit) == pieces


@given(st.text('ab .,。、」"\n'), st.integers(1, 9))
def test_pieces_fit_and_nothing_is_lost(line, limit):
    pieces = pieces_of(line, limit)
    assert all(0 < len(piece) <= limit for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(line.split())


@pytest.mark.parametrize(("language", "line"), [("de", "a b c d"), ("ja_JP", "a bc d")])
def test_pieces_join_into_one_line(language, line):
    assert join_pieces(["a\r\nb\n", "c\u2028d"], language) == line


def test_a_name_is_not_cut_and_moves_with_its_piece():
    line = Sentence(" We came. St. Gallen slept.", [Link(10, 20, Name(" Sankt Gallen", "", ""))])
    first, second = split_line(line, lambda piece: len(piece.text) <= 20)
    assert (first.text, list(first.links)) == ("We came.", [])
    assert [second.text[link.start : link.stop] for link in second.links] == ["St. Gallen"]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Mr. Lee met J. Smith, e.g. On 3. Mai. no. ", "Why? ", "It ran."],
        ["「来る。」と言う。"],
        ["行く。", "来る。"],
    ],
)
def test_only_sure_ends_part_sentences(sentences):
    assert [part.text for part in split_sentences(Sentence("".join(sentences)))] == sentences
