"""Plain text as a document: each line is a segment."""

from collections.abc import Mapping
from pathlib import Path

from .documents import Document, Draft, Edit, Unit, apply_edits, read_text, split_lines


class TextDocument(Document):
    suffixes = (".txt",)
    output_suffixes = suffixes
    bilingual = False

    def __init__(self, path: Path, languages: tuple[str, str]) -> None:
        super().__init__(path, languages)
        self._text, self._encoding = read_text(path)
        self._lines = split_lines(self._text)
        self.units = [Unit(f"line {number}", line) for number, (_, line) in enumerate(self._lines, start=1)]

    def render(self, drafts: Mapping[int, Draft], suffix: str) -> bytes:
        edits = []
        for index, draft in drafts.items():
            start, line = self._lines[index]
            edits.append(Edit(start, start + len(line), draft.text))
        return apply_edits(self._text, edits).encode(self._encoding)
