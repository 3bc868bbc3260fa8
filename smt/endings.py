"""Choosing the ending that a name needs in its sentence, with a maximum-entropy model.

After Minkov, Toutanova and Suzuki (ACL 2007). A label is a change of ending, such as -а to -ой. Its features
are the name's last letters and the words around it on both sides, so that what the corpus shows of one name
carries over to names that it never has.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from os.path import commonprefix

import numpy as np
import regex
from numpy.typing import NDArray
from scipy import sparse, special

from ..corpus.inflection import Change

UNCHANGED: Change = ("", "")

_WORD = regex.compile(r"([\p{L}\p{M}]+)")
_MAX_CHANGES = 200
_MAX_DICTIONARY_ENDING = 3
_MIN_COUNT = 2  # What was seen once may be a slip, and cannot be told from chance.
_PRIOR_VARIANCE = 1.0
_ITERATIONS = 150
_LEARNING_RATE = 0.5
_BEAM = 4


@dataclass(frozen=True)
class NameInContext:
    """A name in a translation, as the model sees it."""

    name: str
    """The dictionary form."""
    context: Sequence[str]
    """The features of the words around it."""


@dataclass(frozen=True)
class EndingTables:
    """What the rows and columns of an `EndingModel`'s weights stand for."""

    features: list[str]
    changes: list[Change]
    possible: dict[str, list[int]]
    """For the last letter of a word, the changes that such words have shown."""


@dataclass(frozen=True)
class EndingModel:
    """Gives each word of a name the likeliest ending."""

    tables: EndingTables
    weights: NDArray[np.float16]
    """(features, changes)"""

    @cached_property
    def _rows(self) -> dict[str, int]:
        return {feature: row for row, feature in enumerate(self.tables.features)}

    def inflect(self, mention: NameInContext) -> str:
        """Search through the words in order, since each agrees with the one before."""
        pieces = _WORD.split(mention.name)
        words = [word.lower() for word in pieces[1::2]]
        beam: list[tuple[float, list[Change]]] = [(0.0, [])]
        for place in range(len(words)):
            extended = [
                (score + gain, [*changes, change])
                for score, changes in beam
                for change, gain in self._scores(words[place], _features(mention, words, changes))
            ]
            beam = sorted(extended, key=lambda hypothesis: -hypothesis[0])[:_BEAM]
        pieces[1::2] = map(_apply, pieces[1::2], beam[0][1])
        return "".join(pieces)

    def _scores(self, word: str, features: Sequence[str]) -> Iterator[tuple[Change, float]]:
        """Decide first whether the word changes, so that a choice of likely endings cannot leave it bare."""
        columns = _candidates(self.tables, word)
        rows = [self._rows[feature] for feature in features if feature in self._rows]
        scores = self.weights[rows].sum(axis=0, dtype=np.float32)[columns]
        scores -= np.logaddexp.reduce(scores)
        if len(columns) > 1:
            scores[1:] += np.logaddexp.reduce(scores[1:]) - scores[1:].max()
        return zip((self.tables.changes[column] for column in columns), scores.tolist(), strict=True)


def learn_endings(examples: Iterable[tuple[NameInContext, str]]) -> EndingModel | None:
    """Learn from names, each with the form that a reference gives it. Return None if none changes."""
    rows = [row for mention, written in examples for row in _labelled_words(mention, written)]
    tables = _tables(rows)
    if len(tables.changes) == 1:
        return None
    numbers = {feature: number for number, feature in enumerate(tables.features)}
    columns = {change: column for column, change in enumerate(tables.changes)}
    rows = [row for row in rows if columns.get(row[1]) in _candidates(tables, row[0])]
    known = [[numbers[feature] for feature in features if feature in numbers] for _, _, features in rows]
    offsets = np.cumsum([0, *map(len, known)])
    entries = np.ones(offsets[-1], np.float32), np.concatenate(known), offsets
    allowed = np.zeros((len(rows), len(columns)), np.bool_)
    for row, (word, _, _) in enumerate(rows):
        allowed[row, _candidates(tables, word)] = True
    labels = np.array([columns[change] for _, change, _ in rows])
    matrix = sparse.csr_array(entries, (len(rows), len(numbers)))
    return EndingModel(tables, _fit(matrix, labels, allowed, _ties(tables.changes)).astype(np.float16))


_Row = tuple[str, Change, list[str]]
"""A word in its dictionary form, its change, and its features."""


def _labelled_words(mention: NameInContext, written: str) -> Iterator[_Row]:
    words = _WORD.findall(mention.name.lower())
    forms = _WORD.findall(written.lower())
    if len(words) != len(forms):
        return
    stems = [len(commonprefix(pair)) for pair in zip(words, forms, strict=True)]  # noqa: RUF071 (not paths)
    changes = [(word[stem:], form[stem:]) for word, form, stem in zip(words, forms, stems, strict=True)]
    if all(map(_applies, words, changes)):
        for place, word in enumerate(words):
            yield word, changes[place], _features(mention, words, changes[:place])


def _features(mention: NameInContext, words: Sequence[str], earlier: Sequence[Change]) -> list[str]:
    """Describe the word after those whose changes are `earlier`."""
    word = words[len(earlier)]
    is_last = len(earlier) == len(words) - 1
    own = ["always", f"word {word}", f"name {len(earlier)} {' '.join(words)}"]
    own += [f"end {word[-size:]}" for size in range(1, min(len(word), 4))]
    own.append(f"place {bool(earlier)} {is_last} {word[-2:]}")
    if not earlier:
        return [*own, *mention.context]
    before = words[len(earlier) - 1]
    change = "-".join(earlier[-1])
    own += [f"after {change}", f"after {change} end {word[-1]}", f"after end {before[-2:]}"]
    own.append(f"after ends {before[-2:]} {word[-1]} changed {earlier[-1] != UNCHANGED}")
    return (
        [*own, *mention.context]
        if earlier[-1] != UNCHANGED
        else [*own, *(f"late {c}" for c in mention.context)]
    )


def _tables(rows: Sequence[_Row]) -> EndingTables:
    counts = Counter(change for _, change, _ in rows if change != UNCHANGED)
    changes = [UNCHANGED, *(change for change, n in counts.most_common(_MAX_CHANGES) if n >= _MIN_COUNT)]
    columns = {change: column for column, change in enumerate(changes)}
    possible: defaultdict[str, set[int]] = defaultdict(set)
    for word, change, _ in rows:
        possible[word[-1]].add(columns.get(change, 0))
    seen = Counter(feature for _, _, features in rows for feature in features)
    features = [feature for feature, count in seen.items() if count >= _MIN_COUNT]
    return EndingTables(features, changes, {letter: sorted(own - {0}) for letter, own in possible.items()})


def _candidates(tables: EndingTables, word: str) -> list[int]:
    return [0, *(n for n in tables.possible.get(word[-1], ()) if _applies(word, tables.changes[n]))]


def _applies(word: str, change: Change) -> bool:
    old, _ = change
    has_stem = len(old) <= _MAX_DICTIONARY_ENDING and len(word) - len(old) > max(1, len(old) - 1)
    return change == UNCHANGED or (has_stem and word.endswith(old))


def _apply(word: str, change: Change) -> str:
    """An acronym is left as it is."""
    old, new = change
    return word if word.isupper() else word[: len(word) - len(old)] + new


def _ties(changes: Sequence[Change]) -> NDArray[np.float32]:
    """Return (groups, changes). Changes share weights if they end alike, and all but the first share one."""
    groups = [
        [("change", *change), ("ending", change[1]), ("last", change[1][-1:]), ("any",)]
        for change in changes[1:]
    ]
    names = sorted({group for own in groups for group in own})
    return np.array([[False, *(name in own for own in groups)] for name in names], np.float32)


def _fit(matrix: sparse.csr_array, labels: NDArray, allowed: NDArray, ties: NDArray) -> NDArray[np.float32]:
    """Maximise the likelihood under a Gaussian prior, with AdaGrad. Return (features, changes)."""
    transposed = matrix.T.tocsr()
    parameters = np.zeros((transposed.shape[0], len(ties)), np.float32)
    squares = np.ones_like(parameters)
    tied = sparse.csr_array(ties)
    for _ in range(_ITERATIONS):
        errors = special.softmax(np.where(allowed, matrix @ (parameters @ tied), -np.inf), axis=1)
        errors[np.arange(len(labels)), labels] -= 1
        gradient = (transposed @ errors) @ tied.T + parameters / _PRIOR_VARIANCE
        squares += gradient**2
        parameters -= _LEARNING_RATE * gradient / np.sqrt(squares)
    return parameters @ ties
