"""Reading XML into nodes that know their places. lxml does not tell those, and expat does."""

import re
from pathlib import Path
from xml.parsers import expat

from ..core.errors import ExonymError
from .documents import read_text
from .tags import Node, Text
from .xml import DECLARED_ENCODING, check_xml

_TAG = re.compile(r"""<(?:[^>"']+|"[^"]*"|'[^']*')*+>""")


def read_nodes(path: Path) -> tuple[str, str, Node]:
    """Return a file's text, its encoding and its root. Elements' names lose their prefixes."""
    check_xml(path)
    text, encoding = read_text(path, DECLARED_ENCODING)
    return text, encoding, _Builder(path, text).build()


class _Builder:
    def __init__(self, path: Path, text: str) -> None:
        self._path = path
        self._text = text
        self._bytes = text.encode()
        self._bytes_read = 0
        self._characters_read = 0
        self._open = [Node("", {}, (0, 0), (0, 0), 0)]
        self._parser = expat.ParserCreate("utf-8")
        self._parser.buffer_text = True
        self._parser.StartElementHandler = self._start
        self._parser.EndElementHandler = self._end
        self._parser.CharacterDataHandler = lambda text: self._open[-1].children.append(Text(text))

    def build(self) -> Node:
        try:
            self._parser.Parse(self._bytes, True)
        except expat.ExpatError as error:
            raise ExonymError(f"{self._path}: this is not well-formed XML ({error}).") from None
        return self._open[0].elements[0]

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        tag = self._current_tag()
        node = Node(
            name.rpartition(":")[2], attributes, tag, (tag[1], tag[1]), self._parser.CurrentLineNumber
        )
        self._open[-1].children.append(node)
        self._open.append(node)

    def _end(self, _name: str) -> None:
        node = self._open.pop()
        if not self._text.endswith("/>", *node.opening):
            node.closing = self._current_tag()

    def _current_tag(self) -> tuple[int, int]:
        """expat counts bytes, and edits count characters."""
        index = self._parser.CurrentByteIndex
        self._characters_read += len(self._bytes[self._bytes_read : index].decode())
        self._bytes_read = index
        tag = _TAG.match(self._text, self._characters_read)
        if not tag:
            raise ExonymError(
                f"{self._path}, line {self._parser.CurrentLineNumber}: an entity holds elements, which "
                "cannot be edited in place. Expand it, as `xmllint --noent` does."
            )
        return tag.span()
