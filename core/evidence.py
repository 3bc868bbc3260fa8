"""What the corpus says about names and words. Names appear as their keys, words folded."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Translation:
    """A phrase pair, or a word pair."""

    source: str
    target: str
    count: int
    forward: float
    """p(target | source)"""
    backward: float
    """p(source | target)"""


@dataclass(frozen=True, slots=True)
class Rendering:
    """A phrase that translates a name in the corpus, and how often it does."""

    text: str
    count: int


@dataclass(frozen=True, slots=True)
class Usage:
    """How the corpus writes and translates one name."""

    key: str
    mentions: int
    case: float
    """From -1, where the name or its translation is always in lower case, to 1; 0 where neither has case."""
    renderings: Sequence[Rendering]
    """Its commonest translations, commonest first."""


Usages = tuple[Mapping[str, Usage], Mapping[str, Usage]]
"""The usage of the source names and of the target names, by key."""


@dataclass(frozen=True, slots=True)
class Context:
    """A training pair in which two mentions translate each other; offsets are into the raw text."""

    sentence: int
    source: str
    target: str
    source_span: tuple[int, int]
    target_span: tuple[int, int]
