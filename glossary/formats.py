"""Glossary files for MT services and CAT tools."""

import re
from collections.abc import Sequence
from pathlib import Path

from ..core.errors import ExonymError
from ..core.progress import Step
from ..formats.lines import write_lines
from ..formats.spreadsheets import csv_line, is_formula, tsv_line
from ..formats.tbx import write_tbx
from ..formats.tmx import write_tmx
from .entries import Entry

_MAX_TERM_BYTES = 1024  # In UTF-8; the limit of both DeepL and Google.
# DeepL refuses control characters and Unicode's line separators, and XML cannot hold most of them.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]")


def write_glossary(path: Path, entries: Sequence[Entry], languages: Sequence[str], step: Step) -> int:
    """Write a file in the format that its suffix names, and return the number of entries in it."""
    suffix = path.suffix.lower()
    if suffix not in (".tsv", ".csv", ".tbx", ".tmx"):
        raise ExonymError(f"{path}: a glossary's name must end in .tsv, .csv, .tbx or .tmx.")
    terms = []
    for entry in entries:
        source, target = (" ".join(_CONTROL.sub(" ", text).split()) for text in (entry.source, entry.target))
        if not all(0 < len(text.encode()) <= _MAX_TERM_BYTES for text in (source, target)):
            step.count(f"left out as empty or over {_MAX_TERM_BYTES:,} bytes")
        elif suffix == ".csv" and (is_formula(source) or is_formula(target)):
            # Escaping it for a spreadsheet would put the escape into translations.
            step.count("left out because a spreadsheet would run them as formulas (other formats keep them)")
        else:
            terms.append((source, target))
    tags = [language.replace("_", "-") for language in languages]
    if suffix in (".tsv", ".csv"):
        write_lines(path, map(tsv_line if suffix == ".tsv" else csv_line, terms))
    else:
        (write_tbx if suffix == ".tbx" else write_tmx)(path, terms, tags)
    return len(terms)
