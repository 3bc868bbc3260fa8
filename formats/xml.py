"""The one reader of XML files: streaming, within limits, and never reaching for another file."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NoReturn
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ..core.errors import ExonymError
from ..core.limits import DEEPEST_XML, LONGEST_XML_ENTITY, MAX_LINE_LENGTH
from .lines import read_pieces

_CHUNK = 1 << 15
_REFERENCE = re.compile(r"&([^#;][^;]*);")


@dataclass(frozen=True, slots=True)
class Event:
    kind: Literal["start", "end", "text"]
    text: str
    """Or the element's name, with any prefix."""
    line: int
    attributes: Mapping[str, str]


def read_events(path: Path) -> Iterator[Event]:
    reader = _Reader(path)
    try:
        for chunk in read_pieces(path, lambda file: file.read(_CHUNK), mode="rb"):
            yield from reader.feed(chunk)
        yield from reader.feed(b"")
    except expat.ExpatError as error:
        raise ExonymError(
            f"{path}, line {error.lineno}: this is not well-formed XML ({expat.ErrorString(error.code)}). "
            "Check that the file is whole, and in the encoding that it declares."
        ) from error
    except (ValueError, LookupError) as error:
        raise ExonymError(f"{path} declares an encoding that cannot be read. Save it as UTF-8.") from error


def read_elements(path: Path, *names: str) -> Iterator[Element]:
    """Yield each element that has one of the names, whole and without prefixes."""
    builder, depth, size, line = TreeBuilder(), 0, 0, 0
    for event in read_events(path):
        if not depth:
            if event.kind != "start" or local_name(event.text) not in names:
                continue
            builder, size, line = TreeBuilder(), 0, event.line
        size += len(event.text) + sum(map(len, event.attributes.values())) + 20  # About what an event costs.
        if size > MAX_LINE_LENGTH:
            raise ExonymError(
                f"{path}, line {line}: this element is over {MAX_LINE_LENGTH:,} characters long."
            )
        if event.kind == "text":
            builder.data(event.text)
        elif event.kind == "start":
            builder.start(local_name(event.text), {local_name(k): v for k, v in event.attributes.items()})
            depth += 1
        else:
            element, depth = builder.end(local_name(event.text)), depth - 1
            if not depth:
                yield element


def local_name(name: str) -> str:
    return name.rpartition(":")[2]


class _Reader:
    def __init__(self, path: Path) -> None:
        self._path, self._depth, self._run, self._unfinished = path, 0, 0, 0
        self._entities: dict[str, int] = dict.fromkeys(("amp", "lt", "gt", "apos", "quot"), 1)
        self._events: list[Event] = []
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler, parser.EntityDeclHandler = self._text, self._declare
        parser.SkippedEntityHandler = lambda name, _: self._refuse(f"the entity &{name}; is not declared")

    def feed(self, chunk: bytes) -> list[Event]:
        """An empty chunk ends the file."""
        # The parser holds a tag until it is whole, and expands its entities before it says anything.
        self._unfinished += len(chunk) + chunk.count(b"&") * max(self._entities.values())
        if self._unfinished > MAX_LINE_LENGTH:
            self._refuse(f"a tag or comment is over {MAX_LINE_LENGTH:,} characters long, with its entities")
        self._parser.Parse(chunk, not chunk)
        events, self._events = self._events, []
        self._unfinished *= not events
        return events

    def _refuse(self, cause: str) -> NoReturn:
        raise ExonymError(f"{self._path}, line {self._parser.CurrentLineNumber}: {cause}.")

    def _start(self, name: str, attributes: Mapping[str, str]) -> None:
        self._depth, self._run = self._depth + 1, 0
        if self._depth > DEEPEST_XML:
            self._refuse(f"elements are nested over {DEEPEST_XML} deep")
        self._events.append(Event("start", name, self._parser.CurrentLineNumber, attributes))

    def _end(self, name: str) -> None:
        self._depth -= 1
        self._events.append(Event("end", name, self._parser.CurrentLineNumber, {}))

    def _text(self, text: str) -> None:
        self._run += len(text)
        if self._run > MAX_LINE_LENGTH:
            self._refuse(f"a text is over {MAX_LINE_LENGTH:,} characters long")
        self._events.append(Event("text", text, self._parser.CurrentLineNumber, {}))

    def _declare(self, name: str, _: bool, value: str | None, *__: object) -> None:
        """Ontologies abbreviate their namespaces with entities. Bombs are made of longer ones."""
        if value is None:
            self._refuse(f"the entity &{name}; is in another file, which is never read")
        if unknown := set(inner := _REFERENCE.findall(value)) - self._entities.keys():
            self._refuse(f"the entity &{name}; uses &{min(unknown)}; before that is declared")
        size = len(value) + sum(map(self._entities.__getitem__, inner))
        if self._entities.setdefault(name, size) > LONGEST_XML_ENTITY:
            self._refuse(f"the entity &{name}; expands to over {LONGEST_XML_ENTITY:,} characters")
