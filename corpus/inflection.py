"""How a language changes the endings of names, learned from a corpus: Praha is also Praze and Prahy."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from os.path import commonprefix

_LONGEST_ENDINGS = 2, 5  # Of the dictionary form and of the inflected one.
# Any language derives words from names (Korea, Korean) and varies their spelling. In one that inflects,
# the average name is changed in at least this share of its mentions.
_INFLECTED_MENTIONS = 0.25
_RAREST_CHANGE = 0.01

Change = tuple[str, str]
"""The ending of a dictionary form, and what takes its place."""


@dataclass(frozen=True)
class Inflection:
    """Words are given and returned in lower case."""

    changes: tuple[Change, ...] = ()

    def forms(self, word: str) -> set[str]:
        """Return the word and whatever it may become."""
        return {word} | {
            word.removesuffix(old) + new
            for old, new in self.changes
            if word.endswith(old) and _is_stem(word.removesuffix(old), old)
        }

    def dictionary_forms(self, word: str) -> set[str]:
        """Return the word and whatever it may come from."""
        return {word} | {
            word.removesuffix(new) + old
            for old, new in self.changes
            if word.endswith(new) and _is_stem(word.removesuffix(new), old)
        }

    def is_form(self, written: str, name: str) -> bool:
        """Whether one key is the other, or an inflection of it."""
        words, originals = written.split(" "), name.split(" ")
        return len(words) == len(originals) and all(
            word in self.forms(original) for word, original in zip(words, originals, strict=True)
        )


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
    if sum(shares) < _INFLECTED_MENTIONS * len(shares):
        return Inflection()
    inflected = sum(share > 0 for share in shares)
    least = max(2, _RAREST_CHANGE * inflected)
    return Inflection(tuple(sorted(change for change, count in names.items() if count >= least)))


def _changes(name: str, written: str) -> list[Change]:
    """Return what turns a name into a phrase, or nothing if more than its words' endings differ."""
    originals, words, changes = name.split(" "), written.split(" "), []
    if len(originals) != len(words):
        return []
    for original, word in zip(originals, words, strict=True):
        if original != word:
            stem = commonprefix([original, word])  # noqa: RUF071 (these are words)
            old, new = original[len(stem) :], word[len(stem) :]
            if not _is_stem(stem, old) or len(old) > _LONGEST_ENDINGS[0] or len(new) > _LONGEST_ENDINGS[1]:
                return []
            changes.append((old, new))
    return changes


def _is_stem(stem: str, ending: str) -> bool:
    return len(stem) > max(1, len(ending)) and stem[-1].isalpha()
