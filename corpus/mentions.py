"""Finding names in text."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from ahocorasick_rs import AhoCorasick

from .tokens import Tokeniser, Tokens


@dataclass(frozen=True, slots=True)
class Mention:
    name: int
    """The index of the name's key."""
    first: int
    last: int
    """The mention is words `first` to `last`, both included."""
    start: int
    stop: int
    """The mention is `text[start:stop]`."""


def letter_case(written: str, first_word: int) -> int:
    """Return 1 for a capitalised phrase, -1 for a lower-case one, and 0 where case says nothing."""
    if written.islower():
        return -1
    return int(first_word > 0 and written != written.lower())


class MentionFinder:
    def __init__(self, keys: Sequence[str], tokeniser: Tokeniser) -> None:
        self._joiner = joiner = tokeniser.joiner
        # Padding keeps the automaton from reporting every name that is part of a longer word.
        self._automaton = AhoCorasick([f"{joiner}{key}{joiner}" for key in keys])

    def find(self, tokens: Tokens) -> list[Mention]:
        """Return the leftmost, longest names that begin and end on word boundaries."""
        joiner, words = self._joiner, tokens.words
        text = f"{joiner}{joiner.join(words)}{joiner}"
        matches = self._automaton.find_matches_as_indexes(text, overlapping=True)
        if not matches:
            return []
        offsets = accumulate((len(word) + len(joiner) for word in words), initial=0)
        word_at = {offset: index for index, offset in enumerate(offsets)}
        candidates = sorted(
            (word_at[start], -word_at[stop - len(joiner)], name)
            for name, start, stop in matches
            if start in word_at and stop - len(joiner) in word_at
        )
        mentions: list[Mention] = []
        spans = tokens.spans() if candidates else []
        for first, minus_end, name in candidates:
            if not mentions or first > mentions[-1].last:
                last = -minus_end - 1
                mentions.append(Mention(name, first, last, spans[first][0], spans[last][1]))
        return mentions
