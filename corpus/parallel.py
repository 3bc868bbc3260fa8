"""Sentence pairs, from two line-aligned files or from one table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from ..core.errors import ExonymError
from ..core.progress import Step
from .files import file_format, read_lines
from .tables import Layout, read_table, side_headings


@dataclass(frozen=True, slots=True)
class SentencePair:
    line: int
    source: str
    target: str

    @property
    def texts(self) -> tuple[str, str]:
        return self.source, self.target


def read_aligned(paths: Sequence[Path], encoding: str = "utf-8") -> Iterator[tuple[str, ...]]:
    """Stream line i of every file together, and fail at the end if some were shorter."""
    rows = zip_longest(*(read_lines(path, encoding) for path in paths))
    for matched, row in enumerate(rows):
        if None in row:
            extra = [row, *rows]
            sizes = (matched + sum(row[i] is not None for row in extra) for i in range(len(paths)))
            described = " but ".join(f"{p} has {size:,} lines" for p, size in zip(paths, sizes, strict=True))
            raise ExonymError(f"{described}. Line-aligned files must have the same number of lines.")
        yield row


def read_pairs(
    paths: Sequence[Path], languages: Sequence[str], encoding: str, step: Step
) -> Iterator[SentencePair]:
    """Stream a corpus. A pair with an empty side is dropped and counted, and the rest keep their lines."""
    if len(paths) == 1:
        pairs = _read_table(paths[0], languages, encoding)
    else:
        pairs = (SentencePair(line, *row) for line, row in enumerate(read_aligned(paths, encoding), start=1))
    for pair in pairs:
        if pair.source.strip() and pair.target.strip():
            yield pair
        else:
            step.count("dropped for an empty side")


def _read_table(path: Path, languages: Sequence[str], encoding: str) -> Iterator[SentencePair]:
    if file_format(path) not in (".tsv", ".csv"):
        raise ExonymError(f"{path}: a corpus is two line-aligned files, or one .tsv or .csv file.")
    sides = zip(("source", "target"), languages, strict=True)
    layout = Layout({side: side_headings(side, code) for side, code in sides}, ("source", "target"))
    for row in read_table(path, layout, encoding):
        source, target = (row.cells[side].replace("\n", " ") for side in layout.required)
        if row.fault and source and target:
            raise ExonymError(f"{path}, line {row.line}: {row.fault}.")
        if not target and source.count('"') % 2 and '"' in (source[0], source[-1]):
            raise ExonymError(
                f"{path}, line {row.line}: this looks like part of a quoted cell with a line break in it. "
                "Remove the break, or save the file as CSV."
            )
        yield SentencePair(row.line, source, target)
