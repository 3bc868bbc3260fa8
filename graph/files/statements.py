"""Streaming the statements of a graph file."""

import re
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pyoxigraph import BlankNode, Literal, NamedNode, Quad

from ...core.errors import ExonymError
from ...core.graphs import SAME_AS
from ...core.identifiers import predicate_rank
from ...core.progress import Step
from ...formats.lines import file_format
from ...formats.tables import Layout, read_table
from ..settings import GraphSettings
from ..vocabularies import is_address, is_blank
from .rdf import FORMATS, read_quads

MALFORMED = "malformed lines skipped"
_HEADINGS = {
    "subject": "subject head head_id source source_id from subj s h entity1 node1 start src entity",
    "predicate": "predicate relation relationship property pred rel p r label type attribute edge",
    "object": "object tail tail_id target target_id to obj value o t entity2 node2 end dst",
}
_TAGGED = re.compile(r"""(["'])(.*)\1@([a-z]{2,3}(?:-\w+)*)""")
_COLUMNS = {column: headings.split() for column, headings in _HEADINGS.items()}
_SKIP = "Mend it, or set `skip_malformed = true` under [graphs]."


class Statement(NamedTuple):
    subject: str
    predicate: str
    object: str
    language: str | None = None
    """None if the object is an entity. For a literal, its language tag, or empty."""


def read_statements(path: Path, settings: GraphSettings, step: Step) -> Iterator[Statement]:
    if file_format(path) in FORMATS:
        return _from_quads(
            read_quads(path, settings.encoding, partial(_malformed, path, settings, step)), step
        )
    if file_format(path) in (".tsv", ".csv", ".txt"):
        return _read_rows(path, settings, step)
    raise ExonymError(
        f"{path}: a graph file's name must end in .nt, .nq, .ttl, .rdf, .owl, .tsv or .csv, "
        "and then perhaps .gz, .bz2, .xz or .zst."
    )


def _malformed(path: Path, settings: GraphSettings, step: Step, line: int, fault: str) -> None:
    if not settings.skip_malformed:
        raise ExonymError(f"{path}, line {line}: {fault}. {_SKIP}")
    step.count(MALFORMED)


def _read_rows(path: Path, settings: GraphSettings, step: Step) -> Iterator[Statement]:
    literal = (*settings.label_predicates, *settings.literal_relations)
    languages: dict[str, str | None] = {}
    for row in read_table(path, Layout(_COLUMNS, tuple(_COLUMNS)), settings.encoding, step):
        if row.fault:
            _malformed(path, settings, step, row.line, row.fault)
            continue
        subject, predicate, value = (row.cells[column] for column in _COLUMNS)
        if predicate.startswith("<http") or all(t[0] + t[-1] == "<>" for t in (subject, predicate)):
            raise ExonymError(
                f"{path}, line {row.line}: these are RDF terms. Remove their angle brackets, "
                "or save the graph as N-Triples (.nt) or Turtle (.ttl)."
            )
        predicate = predicate if predicate_rank(predicate, (SAME_AS,)) is None else SAME_AS
        if predicate not in languages:
            languages[predicate] = None if predicate_rank(predicate, literal) is None else ""
        if "@" in value and (tagged := _TAGGED.fullmatch(value)):
            yield Statement(subject, predicate, tagged[2], tagged[3].lower())
        else:
            yield Statement(subject, predicate, value, languages[predicate])


def _from_quads(quads: Iterable[Quad], step: Step) -> Iterator[Statement]:
    for quad in quads:
        subject = quad.subject
        predicate = quad.predicate.value
        value = quad.object
        if isinstance(subject, BlankNode) or isinstance(value, BlankNode):
            step.count("dropped for a blank node")
        elif not (isinstance(subject, NamedNode) and isinstance(value, NamedNode | Literal)):
            step.count("dropped for a quoted triple")
        elif is_blank(head := subject.value) | (
            is_blank(tail := value.value) and isinstance(value, NamedNode)
        ):
            step.count("dropped for a blank node")
        elif isinstance(value, Literal):
            yield Statement(head, predicate, tail, value.language or "")
        else:
            yield Statement(
                head, predicate, tail, "" if predicate != SAME_AS and is_address(head, tail) else None
            )
