"""Parsing RDF files. The parser is lenient, because published dumps hold IRIs such as …/555%."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from io import RawIOBase
from pathlib import Path
from typing import Any

import pyoxigraph
from pyoxigraph import Quad, RdfFormat

from ...core.errors import ExonymError
from ...core.limits import MAX_LINE_LENGTH
from ...core.parallel import batched
from ...formats.lines import file_format, read_lines
from ...formats.xml import read_expanded, root_name

FORMATS = {
    ".nt": RdfFormat.N_TRIPLES,
    ".nq": RdfFormat.N_QUADS,
    ".ttl": RdfFormat.TURTLE,
    ".trig": RdfFormat.TRIG,
    **dict.fromkeys((".rdf", ".owl", ".xml", ".rdfs", ".skos"), RdfFormat.RDF_XML),
}

# Where a file gives no base, its ids must still not depend on where it is kept.
_BASE = "file:///graph"
_LONG_QUOTES = ('"""', "'''")
# As much of a line of Turtle as leaves no string or IRI open.
_CLOSED = re.compile(
    r"""(?:[^"'<#\\]++|\\.|<<|<[^<>]*+>|#.*"""
    + "".join(
        rf"|{q * 3}(?:[^{q}\\]++|\\.|{q}(?!{q * 2}))*+{q * 3}|{q}(?!{q * 2})(?:[^{q}\\]++|\\.)*+{q}"
        for q in "\"'"
    )
    + ")*+"
)

Malformed = Callable[[int, str], None]
"""A callback for a line's number and its fault. It raises an error unless the line may be skipped."""


def read_quads(path: Path, encoding: str, malformed: Malformed) -> Iterator[Quad]:
    kind = FORMATS[file_format(path)]
    if kind == RdfFormat.RDF_XML:
        return _read_xml(path)
    read = _read_by_line if kind in (RdfFormat.N_TRIPLES, RdfFormat.N_QUADS) else _read_turtle
    return read(path, read_lines(path, encoding), kind, malformed)


def _read_by_line(_: Path, lines: Iterator[str], kind: RdfFormat, malformed: Malformed) -> Iterator[Quad]:
    def parse(text: str) -> list[Quad]:
        return list(pyoxigraph.parse(text.replace("\r", r"\r"), kind, lenient=True))

    for batch in batched(enumerate(lines, start=1), 1000):
        with suppress(SyntaxError):
            quads = parse("\n".join(line for _, line in batch))
            # The parser lets a string or an IRI that is not closed run on into the next line.
            if len(quads) == sum(line.lstrip()[:1] not in "#" for _, line in batch):
                yield from quads
                continue
        for number, line in batch:
            try:
                yield from parse(line)
            except SyntaxError as error:
                cause = "its statements end in CR alone" if ".\r" in line else _cause(error)
                malformed(number, f"this is not {kind.name} ({cause})")


def _read_turtle(path: Path, lines: Iterator[str], kind: RdfFormat, malformed: Malformed) -> Iterator[Quad]:
    unclosed: set[int] = set()
    stream: Any = _Utf8Stream(f"{line}\n" for line in _replace_unclosed(lines, unclosed))
    parser = pyoxigraph.parse(stream, kind, base_iri=_BASE, lenient=True)
    faulty_line = None
    while True:
        try:
            yield from parser
            return
        except SyntaxError as error:  # The parser goes on from the end of the statement.
            if error.lineno != faulty_line:
                cause = "a quote or an IRI is not closed" if error.lineno in unclosed else _cause(error)
                malformed(faulty_line := error.lineno or 0, f"this is not {kind.name} ({cause})")
        except MemoryError:
            raise ExonymError(
                f"{path} has a text that is not closed, or is over {MAX_LINE_LENGTH:,} characters long."
            ) from None


def _replace_unclosed(lines: Iterator[str], unclosed: set[int]) -> Iterator[str]:
    """Put a plain error in place of each line that would run on into the next, and note its number."""
    opened = ""
    for number, line in enumerate(lines, start=1):
        rest = _CLOSED.sub("", opened + line, count=1)
        opened = rest[:3] if rest.startswith(_LONG_QUOTES) else ""
        if rest and not opened:
            unclosed.add(number)
            yield "@spoilt ." if line.rstrip().endswith(".") else "@spoilt"
        else:
            yield line


def _read_xml(path: Path) -> Iterator[Quad]:
    if (root := root_name(path)) != "RDF":
        raise ExonymError(f"{path} starts with <{root}>, not <rdf:RDF>. Save it as RDF/XML or Turtle.")
    # The RDF parser would put no limit on entities, so it gets them expanded.
    stream: Any = _Utf8Stream(read_expanded(path))
    try:
        yield from pyoxigraph.parse(stream, RdfFormat.RDF_XML, base_iri=_BASE, lenient=True)
    except SyntaxError as error:
        raise ExonymError(f"{path}: this is XML, but not RDF/XML ({error.msg}).") from error


def _cause(error: SyntaxError) -> str:
    return error.msg.partition(": ")[2] or error.msg


class _Utf8Stream(RawIOBase):
    """Text as a binary file, so that every format is decoded and checked by our own readers."""

    def __init__(self, texts: Iterator[str]) -> None:
        self._texts = filter(None, texts)
        self._pending = memoryview(b"")

    def readinto(self, buffer: Any) -> int:
        """Fill the buffer: after each short read, the parser would scan an unfinished text again."""
        filled = 0
        while filled < len(buffer) and (
            pending := self._pending or memoryview(next(self._texts, "").encode())
        ):
            size = min(len(buffer) - filled, len(pending))
            buffer[filled : filled + size] = pending[:size]
            self._pending = pending[size:]
            filled += size
        return filled
