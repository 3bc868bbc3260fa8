"""TSV and CSV files, as spreadsheets save them and people type them."""

import csv
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from babel import Locale, localedata

from ..core.errors import ExonymError
from ..core.languages import base_language
from ..core.progress import Step
from .files import file_format, read_lines

_HEADER_WITHIN = 10
_REGION = re.compile(r"(?<=^[a-z]{2})[-_][a-z]{2}$", re.IGNORECASE)
_QUOTED = re.compile(r'"((?:[^"]|"")*)"')


@dataclass(frozen=True)
class Row:
    line: int
    cells: Mapping[str, str]
    """Trimmed text by column; a column that the file lacks is empty."""
    present: Collection[str]
    """The columns that the file has."""
    fault: str
    """Why the row does not fit the table, if it does not."""


@dataclass(frozen=True)
class Layout:
    """What a kind of table holds."""

    columns: Mapping[str, Sequence[str]]
    """Each column, in the order of a file without a header, with the headings that mean it, best first."""
    required: Sequence[str]
    """The columns that a header must name, and a row must fill."""
    positional: int | None = None
    """How many of the columns a file without a header may hold; by default, all."""


def read_table(
    path: Path, layout: Layout, encoding: str = "utf-8", step: Step | None = None
) -> Iterator[Row]:
    """Stream the rows below the header, or all of them if there is none. Empty rows are passed over."""
    records = (record for record in _records(path, encoding) if any(record[1]))
    top = list(islice(records, _HEADER_WITHIN))
    places = {column: place for place, column in enumerate(islice(layout.columns, layout.positional))}
    width, header, step = len(places), None, step or Step("")
    for index, (_, cells) in enumerate(top):
        if (found := _find_columns(cells, layout)).keys() >= set(layout.required):
            places, width, header, top = found, len(cells), cells, top[index + 1 :]
            step.count_any("rows above the header", index)
            break
    for line, cells in chain(top, records):
        if cells == header:
            step.count("repeated headers")
            continue
        named = dict.fromkeys(layout.columns, "")
        named |= {column: cells[place] for column, place in places.items() if place < len(cells)}
        yield Row(line, named, places.keys(), _fault(named, layout, width, cells))


def has_header(path: Path, layout: Layout, encoding: str) -> bool:
    top = islice((cells for _, cells in _records(path, encoding) if any(cells)), _HEADER_WITHIN)
    return any(_find_columns(cells, layout).keys() >= set(layout.required) for cells in top)


def _fault(named: Mapping[str, str], layout: Layout, width: int, cells: Sequence[str]) -> str:
    if missing := [column for column in layout.required if not named[column]]:
        return f"the row has no {' or '.join(missing)}; expected the columns {', '.join(layout.required)}"
    if any(cells[width:]):
        return f"the row has more than {width} cells; quote any cell that holds the separator"
    return ""


def heading(text: str) -> str:
    """Reduce `Source ID`, `source-id` and `source_id` to one spelling."""
    return re.sub(r"[\W_]+", "", text.casefold())


def side_headings(side: str, language: str) -> list[str]:
    """Return the headings of a source or target column, such as `source`, `en` and `English`."""
    base = base_language(language)
    words = (f"{side} {noun}" for noun in ("", "term", "name", "text", "entity"))
    return [
        *words,
        {"source": "src", "target": "tgt"}[side],
        language,
        base,
        *(Locale(code).languages.get(base, base) for code in ("en", base) if localedata.exists(code)),
    ]


def _find_columns(cells: Sequence[str], layout: Layout) -> dict[str, int]:
    """Headings that match in full, such as `zh-TW`, go before those that match without a region."""
    places: dict[str, int] = {}
    for headings in ([heading(cell) for cell in cells], [heading(_REGION.sub("", cell)) for cell in cells]):
        for column, spellings in layout.columns.items():
            found = (
                place for h in map(heading, spellings) for place, text in enumerate(headings) if text == h
            )
            if column not in places and (free := [place for place in found if place not in places.values()]):
                places[column] = free[0]
    return places


def _records(path: Path, encoding: str) -> Iterator[tuple[int, list[str]]]:
    lines = read_lines(path, encoding)
    top = list(islice(lines, 2 * _HEADER_WITHIN))
    delimiter = _delimiter(top) if file_format(path) == ".csv" else "\t"
    if top and top[0] in ("sep=,", "sep=;"):  # Excel's way of naming the separator.
        delimiter, top[0] = top[0][-1], ""
    if len(top) == 1 and sum(delimiter in part for part in _QUOTED.sub("", top[0]).split("\r")) > 1:
        raise ExonymError(f"{path}: its rows end in CR alone. Save it with LF or CRLF line endings.")
    if delimiter == "\t" and top and not any("\t" in line for line in top) and re.search("[,;]", top[0]):
        raise ExonymError(f"{path} has no tab. If commas or semicolons part its cells, name it .csv.")
    lines = chain(top, lines)
    records = _tab_separated(lines) if delimiter == "\t" else _quoted(path, lines, delimiter)
    return ((line, [cell.strip() for cell in cells]) for line, cells in records)


def _delimiter(lines: Sequence[str]) -> str:
    """Choose the separator on most lines. Names often hold commas, so a comma loses a tie."""
    bare = [_QUOTED.sub("", line) for line in lines]
    return max("\t;,", key=lambda delimiter: sum(delimiter in line for line in bare))


def _tab_separated(lines: Iterable[str]) -> Iterator[tuple[int, list[str]]]:
    """A quote is an ordinary character, unless it is plainly the work of a spreadsheet."""
    for number, line in enumerate(lines, start=1):
        cells = line.split("\t")
        if '"' in line:
            quoted = [_QUOTED.fullmatch(cell) for cell in cells]
            every = all(match or not cell for match, cell in zip(quoted, cells, strict=True))
            for place, match in enumerate(quoted):
                if match and (every or "," in match[1] or '"' in match[1]):
                    cells[place] = match[1].replace('""', '"')
        yield number, cells


def _quoted(path: Path, lines: Iterable[str], delimiter: str) -> Iterator[tuple[int, list[str]]]:
    # `csv` would end a row at a lone CR. NUL can stand in for it, since `read_lines` lets none through.
    shielded = (line.replace("\r", "\0").rstrip(" ") + "\n" for line in lines)
    reader = csv.reader(shielded, delimiter=delimiter, skipinitialspace=True, strict=True)
    start = 1
    try:
        for cells in reader:
            yield start, [cell.replace("\0", "\r") for cell in cells]
            start = reader.line_num + 1
    except csv.Error as error:
        raise ExonymError(
            f"{path}, line {start}: a quoted cell is not closed properly, or is too long ({error}). "
            "Put quotes around the whole cell, and double any quote inside it."
        ) from error
