"""Reading a termbase in TBX, versions 2 and 3."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element

from ..core.languages import can_stand_for, closeness
from ..core.progress import Step
from .xml import read_elements

_DISCOURAGED = ("deprecated", "superseded", "notrecommended", "obsolete", "forbidden")


def read_tbx(path: Path, languages: Sequence[str], step: Step) -> Iterator[tuple[str, str]]:
    """Pair each source term of a concept with its preferred target term."""
    for concept in read_elements(path, "termEntry", "conceptEntry"):
        sources, targets = (_terms(concept, *sides) for sides in (languages, languages[::-1]))
        if not (sources and targets):
            step.count(f"entries without both {' and '.join(languages)}")
        yield from ((source, target) for source in sources for target in targets[:1])


def _named(parent: Element, *names: str) -> list[Element]:
    return [element for element in parent.iter() if element.tag in names]


def _terms(concept: Element, language: str, other: str) -> list[str]:
    """Return the usable terms of one language: those of the closest variety first, then the preferred."""
    terms = []
    for section in _named(concept, "langSet", "langSec"):
        tag = section.get("lang", "")
        if not can_stand_for(tag, language, other):
            continue
        for group in _named(section, "tig", "ntig", "termSec"):
            notes = _named(group, "termNote", "administrativeStatus", "usageStatus")
            status = " ".join(
                note.text or "" for note in notes if note.get("type", "status").lower().endswith("status")
            )
            text = " ".join(
                word for term in _named(group, "term") for word in "".join(term.itertext()).split()
            )
            if text and not any(word in status.lower() for word in _DISCOURAGED):
                terms.append((closeness(tag, language), "preferred" not in status.lower(), len(terms), text))
    return [text for *_, text in sorted(terms)]
