"""Sentences with names marked in them, for translating and for training."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Name:
    """A target name, as an engine must write it."""

    text: str
    """The dictionary form, after a space if the language puts one before a word."""
    stem: str
    """The start of `text` that no inflection changes."""
    pattern: str
    """A regular expression for every right form."""
    form_finder: Callable[[str], list[tuple[int, int]]] | None = field(default=None, compare=False)
    """Finds the forms that the language may have, whether or not a corpus has shown them."""

    def occurs_in(self, text: str) -> bool:
        """Whether a translation has the name in some form, perhaps inflected or inside a compound."""
        return bool(self.find_any_form(text))

    def find_any_form(self, text: str) -> list[tuple[int, int]]:
        """Like `find`, but lenient: for checking a translation, not for writing one."""
        if not self.form_finder:
            return self.find(text)
        # A corpus may have taught endings that the finder does not expect.
        return self.form_finder(text) or (self.find(text) if self.stem != self.text else [])

    def find(self, text: str) -> list[tuple[int, int]]:
        return [match.span() for match in re.finditer(self.pattern, text, re.IGNORECASE)]

    def is_written_as(self, text: str) -> bool:
        """Only the first letter may change its case, as at the start of a sentence."""
        text = text.strip()
        return any(re.fullmatch(self.pattern, first + text[1:]) for first in (text[:1], text[:1].lower()))

    def form_ending_like(self, text: str) -> str:
        """Return the form that has the ending of a misspelt copy, or else the dictionary form."""
        forms = (self.stem + text[start:] for start in range(len(text) if self.stem != self.text else 0))
        return next(filter(self.is_written_as, forms), self.text)


@dataclass(frozen=True, slots=True)
class Link:
    """A mention, at `text[start:stop]`, that is taken for an entity."""

    start: int
    stop: int
    name: Name
    source_id: str = ""
    target_id: str = ""
    origin: str = ""
    probability: float = 1.0


@dataclass(frozen=True, slots=True)
class Sentence:
    """A text to translate, with the names that were found in it."""

    text: str
    links: Sequence[Link] = ()
    """In order, and not overlapping."""

    def part(self, start: int, stop: int) -> "Sentence":
        """Return a stretch of the text, with the links that lie wholly inside it."""
        inside = (link for link in self.links if start <= link.start and link.stop <= stop)
        moved = [replace(link, start=link.start - start, stop=link.stop - start) for link in inside]
        return Sentence(self.text[start:stop], moved)


class Copy(NamedTuple):
    """A name to show beside its mention in a training pair, and where the reference has it."""

    source: tuple[int, int]
    name: str
    target: tuple[int, int]


class Example(NamedTuple):
    """A training pair, with the names that the model is to copy."""

    source: str
    target: str
    copies: Sequence[Copy] = ()
