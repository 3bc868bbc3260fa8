"""A glossary term as it was found in a text."""

from dataclasses import dataclass

from ..core.annotation import Link


@dataclass(frozen=True, kw_only=True, slots=True)
class Match:
    """A term in a text, with its translation. The fields are the keys of a name in `translate --json`."""

    source: str
    """The term as the text writes it, which is `text[start:stop]`."""
    target: str
    """Its translation, in dictionary form."""
    start: int
    stop: int
    source_id: str | None
    target_id: str | None
    """The ids of the paired entities, where the entry comes from graphs."""
    origin: str
    """Where the entry comes from: `user` for your own terms."""
    probability: float
    """The probability that `target` is the translation here."""


def describe_link(text: str, link: Link) -> Match:
    return Match(
        source=text[link.start : link.stop],
        target=link.name.text.strip(),
        start=link.start,
        stop=link.stop,
        source_id=link.source_id or None,
        target_id=link.target_id or None,
        origin=link.origin,
        probability=round(link.probability, 3),
    )
