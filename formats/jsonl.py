"""JSON lines as a document: objects with a `source`, and perhaps `terms` and a `translation`."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..core.errors import ExonymError
from .documents import Document, Draft, Edit, Unit, apply_edits, read_text, split_lines

_EXAMPLE = '{"source": "Open the valve.", "terms": {"valve": "Ventil"}}'
_SURROGATE = re.compile("[\ud800-\udfff]")


class JsonLinesDocument(Document):
    suffixes = (".jsonl", ".ndjson")
    output_suffixes = (*suffixes, ".txt")

    def __init__(self, path: Path, languages: tuple[str, str]) -> None:
        super().__init__(path, languages)
        self._text, self._encoding = read_text(path)
        self._lines: list[tuple[int, str]] = []
        for number, (start, line) in enumerate(split_lines(self._text), start=1):
            if not line.strip():
                continue
            try:
                self.units.append(_unit(f"line {number}", line))
            except ValueError as error:
                raise ExonymError(f"{path}, line {number}: {error}. A line is such as {_EXAMPLE}.") from None
            self._lines.append((start, line))

    def render(self, drafts: Mapping[int, Draft], suffix: str) -> bytes:
        if suffix == ".txt":
            texts = (drafts[i].text if i in drafts else unit.target for i, unit in enumerate(self.units))
            return "".join(" ".join(text.splitlines()) + "\n" for text in texts).encode()
        edits = []
        for index, draft in drafts.items():
            start, line = self._lines[index]
            added = {"translation": draft.text, "needs_review": True, "review_flags": draft.flags}
            edits.append(Edit(start, start + len(line), _with_keys(line, added)))
        return apply_edits(self._text, edits).encode(self._encoding, "backslashreplace")


def _unit(place: str, line: str) -> Unit:
    try:
        record = json.loads(line)
    except json.JSONDecodeError as error:
        raise ValueError(f"this is not JSON ({error.msg}, at character {error.colno})") from None
    except RecursionError:
        raise ValueError("this is nested too deeply") from None
    if not isinstance(record, dict) or not isinstance(record.get("source"), str):
        raise ValueError("this is not an object with a text as its `source`")
    terms = record.get("terms") or {}
    if not isinstance(terms, dict) or not all(map(_is_term, [*terms, *terms.values()])):
        raise ValueError("`terms` must give one translation for each term, and neither may be blank")
    target = record.get("translation") or ""
    if not isinstance(target, str):
        raise ValueError("`translation` is not a text")
    if any(map(_SURROGATE.search, [record["source"], target, *terms, *terms.values()])):
        raise ValueError("a \\u escape is only half of a character")
    return Unit(place, record["source"], target, is_draft=record.get("needs_review") is True, terms=terms)


def _is_term(text: Any) -> bool:
    return isinstance(text, str) and bool(text.strip())


def _with_keys(line: str, added: dict[str, Any]) -> str:
    """Add to an object's text where possible, which keeps the spelling of its numbers and escapes."""
    record = json.loads(line)
    if record.keys() & added.keys():
        return json.dumps(record | added, ensure_ascii=False)
    return f"{line.rstrip()[:-1]}, {json.dumps(added, ensure_ascii=False)[1:]}"
