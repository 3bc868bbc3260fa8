"""Termbases in TBX. Versions 2 and 3 are read, and version 2 is written."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from lxml.builder import E

from ..core.languages import can_stand_for, closeness
from ..core.progress import Step
from .xml import XML_LANG, Element, read_elements, write_xml

DISCOURAGED = (
    "deprecated",
    "superseded",
    "notrecommended",
    "obsolete",
    "forbidden",
    "prohibited",
    "donotuse",
)
"""The statuses of a term that is not to be used, in letters alone."""
_NOTES = ("termNote", "descrip", "admin", "administrativeStatus", "usageStatus", "normativeAuthorization")


@dataclass(frozen=True)
class Concept:
    """An entry's terms: those of the closest variety of a language first, then the preferred."""

    sources: list[str]
    targets: list[str]
    forbidden: list[str]
    """The target terms that are marked as not to be used."""


def read_concepts(path: Path, languages: Sequence[str]) -> Iterator[Concept]:
    for entry in read_elements(path, "termEntry", "conceptEntry"):
        sources, _ = _terms(entry, *languages)
        targets, forbidden = _terms(entry, *languages[::-1])
        if "forbidden" in re.split(r"[,\s]+", entry.get("weblate-flags", "")):
            yield Concept(sources, [], targets + forbidden)
        else:
            yield Concept(sources, targets, forbidden)


def read_tbx(path: Path, languages: Sequence[str], step: Step) -> Iterator[tuple[str, str]]:
    """Pair each source term of a concept with its preferred target term."""
    for concept in read_concepts(path, languages):
        if not (concept.sources and (concept.targets or concept.forbidden)):
            step.count(f"entries without both {' and '.join(languages)}")
        yield from ((source, target) for source in concept.sources for target in concept.targets[:1])


def write_tbx(path: Path, terms: Iterable[tuple[str, str]], languages: Sequence[str]) -> None:
    """Write one concept for each source and target term."""
    entries = []
    for number, texts in enumerate(terms, start=1):
        sections = (
            E.langSet({XML_LANG: language}, E.tig(E.term(text)))
            for language, text in zip(languages, texts, strict=True)
        )
        entries.append(E.termEntry(*sections, id=f"c{number}"))
    header = E.martifHeader(E.fileDesc(E.sourceDesc(E.p("Exonym"))))
    write_xml(path, E.martif({"type": "TBX", XML_LANG: languages[0]}, header, E.text(E.body(*entries))))


def _terms(concept: Element, language: str, other: str) -> tuple[list[str], list[str]]:
    """Return the usable terms of one language, best first, and those not to be used."""
    usable = []
    discouraged = []
    for section in concept.iter("langSet", "langSec"):
        tag = section.get("lang", "")
        if not can_stand_for(tag, language, other):
            continue
        for group in section.iter("tig", "ntig", "termSec"):
            status = " ".join(map(_status, group.iter(*_NOTES)))
            text = " ".join(word for term in group.iter("term") for word in "".join(term.itertext()).split())
            if text and any(word in status for word in DISCOURAGED):
                discouraged.append(text)
            elif text:
                usable.append((closeness(tag, language), "preferred" not in status, len(usable), text))
    return [text for *_, text in sorted(usable)], discouraged


def _status(note: Element) -> str:
    """Return what a note says of a term's status, in letters alone. Each tool has a field of its own."""
    kind, value = (
        re.sub("[^a-z]", "", text.lower()) for text in (note.get("type", note.tag), note.text or "")
    )
    if value in ("true", "yes"):
        return kind
    return value if kind.endswith(("status", "authorization")) or kind == "termnote" else ""
