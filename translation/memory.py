"""A translation memory: the segments that people have translated already."""

from collections.abc import Callable, Iterable
from functools import cached_property


class TranslationMemory:
    """It is read on first use, since most translations never ask it."""

    def __init__(self, read: Callable[[], Iterable[tuple[str, str]]] = tuple) -> None:
        """`read` yields each segment's source and target."""
        self._read = read

    @cached_property
    def pairs(self) -> list[tuple[str, str]]:
        return list(self._read())
