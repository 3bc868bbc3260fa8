"""The `map` that parallel algorithms are given, and splitting work into batches."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Protocol, TypeVar

T = TypeVar("T")
R = TypeVar("R")


class Map(Protocol):
    """Like the built-in `map`: lazy, and in order. Bind shared arrays with `functools.partial`."""

    def __call__(self, function: Callable[[T], R], items: Iterable[T], /) -> Iterator[R]: ...


def thread_map(function: Callable[[T], R], items: Iterable[T], /) -> Iterator[R]:
    """A `Map` for a few items, whose work releases the GIL."""
    with ThreadPoolExecutor() as pool:
        yield from pool.map(function, items)


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    iterator = iter(items)
    while batch := list(islice(iterator, size)):
        yield batch


def blocks(length: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]
