"""How a language changes the endings of names, learned from a corpus: Praha is also Praze and Prahy."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from os.path import commonprefix

_MAX_DICTIONARY_ENDING = 2
_MAX_INFLECTED_ENDING = 5
# Any language derives words from names (Korea, Korean) and varies their spelling. In one that inflects,
# the average name is changed in at least this share of its mentions.
_MIN_INFLECTED_SHARE = 0.25
_MIN_CHANGE_SHARE = 0.01

Change = tuple[str, str]
"""The ending of a dictionary form, and what takes its place."""


@dataclass(frozen=True)
class Inflection:
    """A language's changes of ending. Words are given and returned in lower case."""

    changes: tuple[Change, ...] = ()

    def forms(self, word: str) -> set[str]:
        """Return the word and its possible inflected forms."""
        return {word} | {
            word.removesuffix(old) + new
            for old, new in self.changes
            if word.endswith(old) and _is_stem(word.removesuffix(old), old)
        }

    def dictionary_forms(self, word: str) -> set[str]:
        """Return the word and the dictionary forms that it may be an inflection of."""
        return {word} | {
            word.removesuffix(new) + old
            for old, new in self.changes
            if word.endswith(new) and _is_stem(word.removesuffix(new), old)
        }


def learn_inflection(spellings: Mapping[str, Mapping[str, int]]) -> Inflection:
    """Learn from the keys of names, each with counts of the phrases that the corpus has in its place."""
    names: Counter[Change] = Counter()
    shares = []
    for name, counts in spellings.items():
        changed = {phrase: found for phrase in counts if (found := _changes(name, phrase))}
        names.update({change for found in changed.values() for change in found})
        if changed or name in counts:
            mentions = sum(counts[phrase] for phrase in changed)
            shares.append(mentions / (mentions + counts.get(name, 0)))
    if sum(shares) < _MIN_INFLECTED_SHARE * len(shares):
        return Inflection()
    inflected = sum(share > 0 for share in shares)
    min_count = max(2, _MIN_CHANGE_SHARE * inflected)
    return Inflection(tuple(sorted(change for change, count in names.items() if count >= min_count)))


def _changes(name: str, written: str) -> list[Change]:
    """Return what turns a name into a phrase, or nothing if more than its words' endings differ."""
    originals = name.split(" ")
    words = written.split(" ")
    changes = []
    if len(originals) != len(words):
        return []
    for original, word in zip(originals, words, strict=True):
        if original != word:
            stem = commonprefix([original, word])  # noqa: RUF071 (these are words)
            old, new = original[len(stem) :], word[len(stem) :]
            if (
                not _is_stem(stem, old)
                or len(old) > _MAX_DICTIONARY_ENDING
                or len(new) > _MAX_INFLECTED_ENDING
            ):
                return []
            changes.append((old, new))
    return changes


def _is_stem(stem: str, ending: str) -> bool:
    return len(stem) > max(1, len(ending)) and stem[-1].isalpha()
