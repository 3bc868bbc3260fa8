"""Streaming the statements of a graph file."""

from collections.abc import Iterable, Iterator
from io import RawIOBase
from pathlib import Path
from typing import Any, NamedTuple

import pyoxigraph
from pyoxigraph import BlankNode, Literal, NamedNode, Quad, RdfFormat

from ..core.errors import ExonymError
from ..core.parallel import batched
from ..core.progress import Step
from ..corpus.files import file_format, read_lines
from ..corpus.tables import Layout, read_table
from .predicates import predicate_rank
from .settings import GraphSettings

_COLUMNS = {
    "subject": (
        "subject",
        "head",
        "head_id",
        "source",
        "source_id",
        "from",
        "subj",
        "s",
        "h",
        "entity1",
        "node1",
    ),
    "predicate": (
        "predicate",
        "relation",
        "relationship",
        "property",
        "pred",
        "rel",
        "p",
        "r",
        "label",
        "type",
    ),
    "object": (
        "object",
        "tail",
        "tail_id",
        "target",
        "target_id",
        "to",
        "obj",
        "value",
        "o",
        "t",
        "entity2",
        "node2",
    ),
}
_SKIP = "Mend it, or set `skip_malformed = true` under [graphs]."


class Statement(NamedTuple):
    subject: str
    predicate: str
    object: str
    language: str | None = None
    """None if the object is an entity. For a literal, its language tag, or empty."""


def read_statements(path: Path, settings: GraphSettings, step: Step) -> Iterator[Statement]:
    match file_format(path):
        case ".nt":
            return _from_quads(_read_ntriples(path, settings, step), step)
        case ".ttl":
            return _from_quads(_read_turtle(path, settings), step)
        case ".tsv" | ".csv" | ".txt":
            return _read_rows(path, settings, step)
    raise ExonymError(f"{path}: a graph file's name must end in .nt, .ttl, .tsv or .csv, or that and .gz.")


def _malformed(path: Path, line: int, fault: str, settings: GraphSettings, step: Step) -> None:
    if not settings.skip_malformed:
        raise ExonymError(f"{path}, line {line}: {fault}. {_SKIP}")
    step.count("malformed lines skipped")


def _read_rows(path: Path, settings: GraphSettings, step: Step) -> Iterator[Statement]:
    literal = (*settings.name_predicates, *settings.alias_predicates, *settings.literal_relations)
    languages: dict[str, str | None] = {}
    for row in read_table(path, Layout(_COLUMNS, tuple(_COLUMNS)), settings.encoding):
        if row.fault:
            _malformed(path, row.line, row.fault, settings, step)
            continue
        subject, predicate, value = (row.cells[column] for column in _COLUMNS)
        if predicate.startswith("<http"):
            raise ExonymError(
                f"{path}, line {row.line}: these are RDF terms. Save the graph as N-Triples (.nt)."
            )
        if predicate not in languages:
            languages[predicate] = None if predicate_rank(predicate, literal) is None else ""
        yield Statement(subject, predicate, value, languages[predicate])


def _read_ntriples(path: Path, settings: GraphSettings, step: Step) -> Iterator[Quad]:
    # Lenient, because published dumps hold IRIs such as …/555% that a strict parser refuses.
    def parse(text: str) -> list[Quad]:
        return list(pyoxigraph.parse(text.replace("\r", r"\r"), RdfFormat.N_TRIPLES, lenient=True))

    for batch in batched(enumerate(read_lines(path, settings.encoding), start=1), 5000):
        try:
            yield from parse("\n".join(line for _, line in batch))
        except SyntaxError:
            for number, line in batch:
                try:
                    yield from parse(line)
                except SyntaxError as error:
                    _malformed(path, number, f"this is not N-Triples ({_cause(error)})", settings, step)


def _read_turtle(path: Path, settings: GraphSettings) -> Iterator[Quad]:
    stream: Any = _Utf8Stream(read_lines(path, settings.encoding))
    try:
        yield from pyoxigraph.parse(stream, RdfFormat.TURTLE, lenient=True)
    except SyntaxError as error:
        raise ExonymError(f"{path}, line {error.lineno}: this is not Turtle ({_cause(error)}).") from error


def _cause(error: SyntaxError) -> str:
    return error.msg.partition(": ")[2] or error.msg


def _from_quads(quads: Iterable[Quad], step: Step) -> Iterator[Statement]:
    for quad in quads:
        subject, value = quad.subject, quad.object
        if isinstance(subject, NamedNode) and isinstance(value, NamedNode):
            yield Statement(subject.value, quad.predicate.value, value.value)
        elif isinstance(subject, NamedNode) and isinstance(value, Literal):
            yield Statement(subject.value, quad.predicate.value, value.value, value.language or "")
        else:
            blank = isinstance(subject, BlankNode) or isinstance(value, BlankNode)
            step.count("dropped for a blank node" if blank else "dropped for a quoted triple")


class _Utf8Stream(RawIOBase):
    """Lines as a binary file, so that Turtle is decoded and checked like every other format."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines, self._pending = lines, memoryview(b"")

    def readinto(self, buffer: Any) -> int:
        if not self._pending and (line := next(self._lines, None)) is not None:
            self._pending = memoryview(f"{line}\n".encode())
        size = min(len(buffer), len(self._pending))
        buffer[:size], self._pending = self._pending[:size], self._pending[size:]
        return size
