"""Sorting a test set's lines by whether the corpus, or the pairs, have their names."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import replace

from ..core.pairs import Pair
from ..corpus.mentions import GraphNameFinder
from ..corpus.names import NameIndex
from .trials import Benchmark


def mark_unseen(benchmarks: Sequence[Benchmark], index: NameIndex, seen: Container[str]) -> list[Benchmark]:
    """Say which lines have a K−D entity. `seen` holds the keys of the source names in the corpus."""
    finder = GraphNameFinder(index)

    def unseen(test: Benchmark) -> list[bool]:
        if test.names:
            return [index.tokeniser.key(source) not in seen for source, _ in test.names]
        return [any(key not in seen for key in finder.keys_in(line)) for line in test.sources]

    return [replace(test, unseen=unseen(test)) for test in benchmarks]


def induced_names(benchmarks: Sequence[Benchmark], index: NameIndex, pairs: Iterable[Pair]) -> list[bool]:
    """Say for each line of the names set whether one of the pairs has its source name."""
    paired = {pair.source_id for pair in pairs}

    def is_paired(name: str) -> bool:
        candidates = index.candidates.get(index.tokeniser.key(name), ())
        return any(index.graph.entities[number].id in paired for number in candidates)

    return [is_paired(source) for test in benchmarks for source, _ in test.names]
