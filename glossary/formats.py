"""Glossary files for MT services and CAT tools."""

import re
from collections.abc import Sequence
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from ..core.atomic import replacing
from ..core.errors import ExonymError
from ..core.progress import Step
from ..formats.lines import write_lines
from ..formats.spreadsheets import csv_line, is_formula, tsv_line
from .entries import Entry

_LONGEST_TERM = 1024  # In UTF-8 bytes; the limit of both DeepL and Google.
# DeepL refuses control characters and Unicode's line separators, and XML cannot hold most of them.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")

Terms = Sequence[tuple[str, str]]


def write_glossary(path: Path, entries: Sequence[Entry], languages: Sequence[str], step: Step) -> int:
    """Write a file in the format that its suffix names, and return the number of entries in it."""
    suffix = path.suffix.lower()
    if suffix not in (".tsv", ".csv", ".tbx", ".tmx"):
        raise ExonymError(f"{path}: a glossary's name must end in .tsv, .csv, .tbx or .tmx.")
    terms = []
    for entry in entries:
        source, target = (" ".join(_CONTROL.sub(" ", text).split()) for text in (entry.source, entry.target))
        if not all(0 < len(text.encode()) <= _LONGEST_TERM for text in (source, target)):
            step.count(f"left out as empty or over {_LONGEST_TERM:,} bytes")
        elif suffix == ".csv" and (is_formula(source) or is_formula(target)):
            # Escaping it for a spreadsheet would put the escape into translations.
            step.count("left out because a spreadsheet would run them as formulas (other formats keep them)")
        else:
            terms.append((source, target))
    tags = [language.replace("_", "-") for language in languages]
    if suffix in (".tsv", ".csv"):
        write_lines(path, map(tsv_line if suffix == ".tsv" else csv_line, terms))
    else:
        tree = ElementTree.ElementTree(_tbx(terms, tags) if suffix == ".tbx" else _tmx(terms, tags))
        ElementTree.indent(tree)
        with replacing(path) as scratch:
            tree.write(scratch, encoding="UTF-8", xml_declaration=True)
    return len(terms)


def _tbx(terms: Terms, languages: Sequence[str]) -> Element:
    root = Element("martif", {"type": "TBX", "xml:lang": languages[0]})
    description = SubElement(SubElement(SubElement(root, "martifHeader"), "fileDesc"), "sourceDesc")
    SubElement(description, "p").text = "Exonym"
    body = SubElement(SubElement(root, "text"), "body")
    for number, texts in enumerate(terms, start=1):
        concept = SubElement(body, "termEntry", id=f"c{number}")
        for language, text in zip(languages, texts, strict=True):
            section = SubElement(concept, "langSet", {"xml:lang": language})
            SubElement(SubElement(section, "tig"), "term").text = text
    return root


def _tmx(terms: Terms, languages: Sequence[str]) -> Element:
    root = Element("tmx", version="1.4")
    header = {"creationtool": "Exonym", "creationtoolversion": "1", "o-tmf": "Exonym", "adminlang": "en"}
    SubElement(root, "header", header, srclang=languages[0], segtype="phrase", datatype="plaintext")
    body = SubElement(root, "body")
    for texts in terms:
        unit = SubElement(body, "tu")
        for language, text in zip(languages, texts, strict=True):
            SubElement(SubElement(unit, "tuv", {"xml:lang": language}), "seg").text = text
    return root
