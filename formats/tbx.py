"""Termbases in TBX. Versions 2 and 3 are read, and version 2 is written."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from lxml.builder import E

from ..core.languages import can_stand_for, closeness
from ..core.progress import Step
from .xml import XML_LANG, Element, read_elements, write_xml

_DISCOURAGED = ("deprecated", "superseded", "notrecommended", "obsolete", "forbidden")


def read_tbx(path: Path, languages: Sequence[str], step: Step) -> Iterator[tuple[str, str]]:
    """Pair each source term of a concept with its preferred target term."""
    for concept in read_elements(path, "termEntry", "conceptEntry"):
        sources, targets = (_terms(concept, *sides) for sides in (languages, languages[::-1]))
        if not (sources and targets):
            step.count(f"entries without both {' and '.join(languages)}")
        yield from ((source, target) for source in sources for target in targets[:1])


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


def _terms(concept: Element, language: str, other: str) -> list[str]:
    """Return the usable terms of one language: those of the closest variety first, then the preferred."""
    terms = []
    for section in concept.iter("langSet", "langSec"):
        tag = section.get("lang", "")
        if not can_stand_for(tag, language, other):
            continue
        for group in section.iter("tig", "ntig", "termSec"):
            notes = group.iter("termNote", "administrativeStatus", "usageStatus")
            status = " ".join(
                note.text or "" for note in notes if note.get("type", "status").lower().endswith("status")
            )
            text = " ".join(word for term in group.iter("term") for word in "".join(term.itertext()).split())
            if text and not any(word in status.lower() for word in _DISCOURAGED):
                terms.append((closeness(tag, language), "preferred" not in status.lower(), len(terms), text))
    return [text for *_, text in sorted(terms)]
