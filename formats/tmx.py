"""Reading and writing translation memories in TMX."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from lxml.builder import E

from ..core.errors import ExonymError
from ..core.languages import can_stand_for, closeness
from ..core.progress import Step
from .xml import XML_LANG, Element, read_elements, write_xml

# These hold the original format's own markup, or a footnote inside it, and not the sentence's words.
_CODES = {"bpt", "ept", "it", "ph", "ut"}
# A line break or a tab in HTML, Word's XML, RTF or a program's string parts the words around it.
_PARTING_CODE = re.compile(r"</?(\w+:)?(br|p|li|div|tab)\b|\\(n|t|line|par|tab)\b|^\s+$", re.IGNORECASE)
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")
_BREAK = re.compile(r"[ \t]*[\t\r\n][ \t\r\n]*| {2,}")


def read_tmx(
    path: Path, languages: Sequence[str], step: Step, keep_codes: bool = False
) -> Iterator[tuple[int, str, str]]:
    """Yield each unit's number, source and target. Units are numbered since a file may be one line.

    With `keep_codes`, inline codes stay in the text as tags.
    """
    seen: set[str] = set()
    found = False
    for number, unit in enumerate(read_elements(path, "tu"), start=1):
        texts = [(tuv.get("lang", ""), seg) for tuv in unit.iter("tuv") for seg in tuv.iter("seg")]
        seen.update(tag for tag, _ in texts)
        source, target = (_choose(texts, own, other) for own, other in (languages, languages[::-1]))
        if source is None or target is None or source is target:
            step.count(f"units without both {' and '.join(languages)}")
        else:
            found = True
            yield number, _text(source, keep_codes), _text(target, keep_codes)
    if not found:
        has = f"Its languages are {', '.join(sorted(seen))}" if seen else "Check that it is TMX"
        raise ExonymError(f"{path} has no unit with both {' and '.join(languages)}. {has}.")


def write_tmx(path: Path, terms: Iterable[tuple[str, str]], languages: Sequence[str]) -> None:
    """Write one unit for each source and target term."""
    units = []
    for texts in terms:
        variants = (
            E.tuv({XML_LANG: language}, E.seg(text)) for language, text in zip(languages, texts, strict=True)
        )
        units.append(E.tu(*variants))
    tool = {"creationtool": "Exonym", "creationtoolversion": "1", "o-tmf": "Exonym", "adminlang": "en"}
    header = E.header(tool, srclang=languages[0], segtype="phrase", datatype="plaintext")
    write_xml(path, E.tmx(header, E.body(*units), version="1.4"))


def _choose(texts: Sequence[tuple[str, Element]], language: str, other: str) -> Element | None:
    """Return the segment in the closest variety of `language`, but never the one in `other`."""
    fitting = [
        (closeness(tag, language), place)
        for place, (tag, _) in enumerate(texts)
        if can_stand_for(tag, language, other)
    ]
    return texts[min(fitting)[1]][1] if fitting else None


def _text(segment: Element, keep_codes: bool) -> str:
    return _BREAK.sub(" ", "".join(_words(segment, keep_codes))).strip(" ")


def _words(element: Element, keep_codes: bool) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        if child.tag not in _CODES:
            yield from _words(child, keep_codes)
        elif keep_codes:
            original = (child.text or "").strip()
            yield original if _TAG.fullmatch(original) else f"<{child.tag}/>"
        elif child.get("type") == "lb" or _PARTING_CODE.search(child.text or ""):
            yield " "
        yield child.tail or ""
