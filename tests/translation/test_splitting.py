import pytest
from hypothesis import given
from hypothesis import strategies as st

from exonym.translation.splitting import join_pieces, split_line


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
    assert split_line(line, lambda text: len(text) <= limit) == pieces


@given(st.text('ab .,。、」"\n'), st.integers(1, 9))
def test_pieces_fit_and_nothing_is_lost(line, limit):
    pieces = split_line(line, lambda text: len(text) <= limit)
    assert all(0 < len(piece) <= limit for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(line.split())


@pytest.mark.parametrize(("language", "line"), [("de", "a b c d"), ("ja_JP", "a bc d")])
def test_pieces_join_into_one_line(language, line):
    assert join_pieces(["a\r\nb\n", "c\u2028d"], language) == line
