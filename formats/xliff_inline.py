"""XLIFF's inline elements, of both versions, as short tags in a segment's text."""

from collections.abc import Sequence

from .codes import InlineElements, Span
from .tags import Node, Text

_WITH_WORDS = {"g", "pc", "mrk"}  # The others hold the original format's own markup, or nothing.
_ENDS = {"bpt": "ept", "bx": "ex", "sc": "ec", "sm": "em"}


def tagged_text(element: Node, codes: InlineElements) -> str:
    """Return the content of a source or target. Elements with one id get the same tags in both."""
    return _Tagger(codes).content(element.children)


class _Tagger:
    def __init__(self, codes: InlineElements) -> None:
        self._codes = codes
        self._seen: list[str] = []

    def content(self, children: Sequence[Node | Text]) -> str:
        pieces = []
        place = 0
        while place < len(children):
            child = children[place]
            if isinstance(child, Text):
                pieces.append(child.text)
            elif end := _find_end(child, children, place):
                pieces.append(self._range(child, children[place + 1 : end], children[end].span))
                place = end
            elif child.name in _WITH_WORDS and child.has_end_tag and not _is_protected(child):
                opening, closing = self._codes.pair(*self._identify(child), child.opening, child.closing)
                pieces += [opening, self.content(child.children), closing]
            else:
                pieces.append(self._whole(child, child.span))
            place += 1
        return "".join(pieces)

    def _range(self, start: Node, between: Sequence[Node | Text], end: Span) -> str:
        """Two empty elements that mark a start and an end become a pair, so that they stay in order."""
        if _is_protected(start):
            return self._whole(start, (start.span[0], end[1]))
        opening, closing = self._codes.pair(*self._identify(start), start.span, end)
        return opening + self.content(between) + closing

    def _whole(self, node: Node, span: Span) -> str:
        key, name = self._identify(node)
        if node.name in ("x", "ph") or _is_protected(node):
            return self._codes.value(key, name.removeprefix(node.name) or name, span)
        return self._codes.single(key, name, span)

    def _identify(self, node: Node) -> tuple[tuple[str, int], str]:
        """Return an element's key and the name for its tags. Some tools repeat an id, or give none."""
        identifier = node.attributes.get("id", "")
        identity = f"{node.name} {identifier}"
        self._seen.append(identity)
        return (identity, self._seen.count(identity)), node.name + identifier[:8]


def _find_end(start: Node, siblings: Sequence[Node | Text], place: int) -> int | None:
    if start.name not in _ENDS:
        return None
    for later in range(place + 1, len(siblings)):
        end = siblings[later]
        if isinstance(end, Node) and end.name == _ENDS[start.name] and _reference(end) == _reference(start):
            return later
    return None


def _reference(node: Node) -> str | None:
    return node.attributes.get("startRef") or node.attributes.get("rid") or node.attributes.get("id")


def _is_protected(node: Node) -> bool:
    return node.attributes.get("translate") == "no" or node.attributes.get("mtype") == "protected"
