"""Test sets, and one system's translations of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any

from pydantic import AliasChoices, Field


@dataclass(frozen=True)
class Benchmark:
    """A test set."""

    title: str
    """`dev`, `test` or `names`."""
    sources: Sequence[str]
    references: Sequence[str]
    names: Sequence[tuple[str, str]] = ()
    """Each line's source name and its reference translation, if the user gave them."""
    unseen: Sequence[bool] = ()
    """Whether each line mentions an entity that the corpus lacks (K−D); with `names`, if that name is one."""


@dataclass(frozen=True)
class Outputs:
    """One system's translations of one test set."""

    lines: list[str]
    applied: list[list[str]]
    """The glossary names that each line was given."""


@dataclass(frozen=True)
class Coverage:
    """How much of a test set a phrase-based model could translate."""

    coverage: Sequence[float | None]
    """The share of the distinct source n-grams that have an option, from n = 1."""
    similarity: float | None
    """The share of the references' characters that the ideal translations match."""
    lines: int
    """The number of lines that are short enough to count for the similarity."""


@dataclass(frozen=True)
class Trial:
    """One system's results on every test set. Its fields are stored by `experiment`."""

    system: str
    steps: int
    outputs: Mapping[str, Outputs]
    """The translations, by the title of the test set."""
    baseline: str | None = None
    """The system that this one is meant to beat."""
    induced: Sequence[bool] = ()
    """Whether the system has a pair for the name on each line of the names set."""
    details: Mapping[str, Any] = field(default_factory=dict)
    """Its settings and counts, such as δ and the number of pairs."""
    coverage: Annotated[Mapping[str, Coverage], Field(validation_alias=AliasChoices("coverage", "reach"))] = (
        field(default_factory=dict)
    )
    """By the title of the test set. Older stored trials call it `reach`."""
