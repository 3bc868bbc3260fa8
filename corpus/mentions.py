"""Finding names in text."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from ahocorasick_rs import AhoCorasick

from .inflection import Inflection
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


def adjoins_capital(text: str, start: int, stop: int) -> bool:
    """Whether a capitalised word stands beside a mention, other than the sentence's first."""
    before, after = text[:start].rsplit(" ", 2), text[stop:]
    return (after[:1] == " " and after[1:2].isupper()) or (
        len(before) == 3 and not before[2] and before[1].isalpha() and before[1].istitle()
    )


class MentionFinder:
    """Finds a fixed list of names, given as keys, in tokenised text."""

    def __init__(
        self, keys: Sequence[str], tokeniser: Tokeniser, inflection: Inflection | None = None
    ) -> None:
        self._joiner = joiner = tokeniser.joiner
        # Padding keeps the automaton from reporting every name that is part of a longer word.
        self._automaton = AhoCorasick([f"{joiner}{key}{joiner}" for key in keys])
        self._inflection = inflection or Inflection()
        self._by_first_word: defaultdict[str, list[tuple[int, list[str]]]] = defaultdict(list)
        for name, words in enumerate(map(str.split, keys) if self._inflection.changes else ()):
            self._by_first_word[words[0]].append((name, words))

    def find(self, tokens: Tokens) -> list[Mention]:
        """Return the leftmost, longest names that begin and end on word boundaries; exact ones first."""
        candidates = [(first, -end, False, name) for first, end, name in self._exact(tokens.words)]
        if self._by_first_word:
            candidates += [(first, -end, True, name) for first, end, name in self._inflected(tokens.words)]
        mentions: list[Mention] = []
        spans = tokens.spans() if candidates else []
        for first, minus_end, _, name in sorted(candidates):
            if not mentions or first > mentions[-1].last:
                last = -minus_end - 1
                mentions.append(Mention(name, first, last, spans[first][0], spans[last][1]))
        return mentions

    def _exact(self, words: Sequence[str]) -> Iterator[tuple[int, int, int]]:
        """Yield each match's first word, the word after it, and its name."""
        joiner = self._joiner
        text = f"{joiner}{joiner.join(words)}{joiner}"
        if matches := self._automaton.find_matches_as_indexes(text, overlapping=True):
            offsets = accumulate((len(word) + len(joiner) for word in words), initial=0)
            word_at = {offset: index for index, offset in enumerate(offsets)}
            for name, start, stop in matches:
                if start in word_at and stop - len(joiner) in word_at:
                    yield word_at[start], word_at[stop - len(joiner)], name

    def _inflected(self, words: Sequence[str]) -> Iterator[tuple[int, int, int]]:
        origins = list(map(self._inflection.dictionary_forms, words))
        for first, options in enumerate(origins):
            for name, wanted in (entry for word in options for entry in self._by_first_word.get(word, ())):
                end = first + len(wanted)
                if end <= len(words) and all(map(set.__contains__, origins[first:end], wanted)):
                    yield first, end, name
