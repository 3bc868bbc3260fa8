"""XLIFF 1.2 and 2 as documents. Only targets and their states are ever written."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from xml.sax.saxutils import escape

from ..core.errors import ExonymError
from .codes import InlineElements
from .documents import Document, Draft, Edit, Unit, apply_edits
from .tags import Node, set_attribute, written_attributes, written_name
from .xliff_inline import tagged_text
from .xml_nodes import read_nodes

_FINISHED = {"final", "signed-off", "reviewed"}
# In these states, a target that repeats the source is a tool's filler.
_UNTRANSLATED = {"new", "needs-translation", "initial"}
_DRAFT_STATE = "needs-review-translation"
_DRAFT_SUBSTATE = "exonym:needs-review"
_NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@dataclass(frozen=True, eq=False)
class _Pair:
    """A source with its target: a `trans-unit` in version 1, and a `segment` in version 2."""

    element: Node
    source: Node
    """In version 1, the `seg-source` if the text is segmented."""
    target: Node | None
    declares_language: bool


@dataclass(frozen=True)
class _Slot:
    """Where a unit comes from and goes: a whole pair, or one `mrk` of a segmented one."""

    pair: _Pair
    source: Node
    target: Node | None
    codes: InlineElements


class XliffDocument(Document):
    suffixes = (".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff")
    output_suffixes = suffixes

    def __init__(self, path: Path, languages: tuple[str, str]) -> None:
        super().__init__(path, languages)
        self._text, self._encoding, self._root = read_nodes(path)
        if self._root.name != "xliff":
            raise ExonymError(f"{path} is not XLIFF: it starts with <{self._root.name}>, not <xliff>.")
        self._is_version_2 = self._root.attributes.get("version", "").startswith("2")
        self._slots: list[_Slot] = []
        self.require_languages(*(self._root.attributes.get(name, "") for name in ("srcLang", "trgLang")))
        for file in self._root.elements:
            declared = [file.attributes.get(f"{side}-language", "") for side in ("source", "target")]
            self.require_languages(*declared)
            self._read(file, True, bool(declared[1]))

    def render(self, drafts: Mapping[int, Draft], suffix: str) -> bytes:
        filled: defaultdict[_Pair, list[tuple[_Slot, Draft]]] = defaultdict(list)
        for index, draft in drafts.items():
            filled[self._slots[index].pair].append((self._slots[index], draft))
        edits = [edit for pair, slots in filled.items() for edit in self._fill(pair, slots)]
        if edits and self._is_version_2 and not self._root.attributes.get("trgLang"):
            # Version 2 allows no target without it.
            edits.append(set_attribute(self._text, self._root, "trgLang", self._language_tag))
        return apply_edits(self._text, edits).encode(self._encoding, "xmlcharrefreplace")

    @property
    def _language_tag(self) -> str:
        return self.languages[1].replace("_", "-")

    def _read(self, node: Node, translatable: bool, declares_language: bool) -> None:
        translatable = node.attributes.get("translate", "yes" if translatable else "no") != "no"
        if node.name not in ("trans-unit", "unit"):
            for child in node.elements:
                if child.name in ("body", "group", "bin-unit", "trans-unit", "unit"):
                    self._read(child, translatable, declares_language)
            return
        segments = [child for child in node.elements if child.name == "segment"]
        for element in segments if node.name == "unit" else [node]:
            source = element.child("seg-source") or element.child("source")
            if not source:
                raise ExonymError(f"{self.path}, line {element.line}: <{element.name}> has no <source>.")
            pair = _Pair(element, source, element.child("target"), declares_language)
            self._add(pair, node.attributes.get("id", ""), not translatable or _is_locked(node))

    def _add(self, pair: _Pair, identifier: str, locked: bool) -> None:
        stateful = pair.element if self._is_version_2 else pair.target
        state = stateful.attributes.get("state") if stateful else None
        locked = locked or state in _FINISHED or _is_locked(pair.element)
        is_draft = state == _DRAFT_STATE or pair.element.attributes.get("subState") == _DRAFT_SUBSTATE
        is_draft = is_draft and not locked
        # Trados locks single segments, in a list of its own.
        definitions = (node for node in pair.element.descendants() if node.name == "seg")
        locked_segments = {node.attributes.get("id") for node in definitions if _is_locked(node)}
        for source, target in _segments(pair):
            codes = InlineElements(source.text + (target.text if target else ""))
            source_text = tagged_text(source, codes)
            target_text = tagged_text(target, codes) if target else ""
            if not target_text.strip() or (state in _UNTRANSLATED and target_text == source_text):
                target_text = ""
            is_locked = locked or source.attributes.get("mid", "") in locked_segments
            place = f"line {source.line}, unit {identifier}"
            self.units.append(Unit(place, source_text, target_text, is_locked, is_draft, codes=codes))
            self._slots.append(_Slot(pair, source, target, codes))

    def _fill(self, pair: _Pair, slots: Sequence[tuple[_Slot, Draft]]) -> Iterator[Edit]:
        from_memory = all(draft.from_memory for _, draft in slots)
        if self._is_version_2:
            yield set_attribute(self._text, pair.element, "state", "translated")
            yield set_attribute(self._text, pair.element, "subState", _DRAFT_SUBSTATE)
            states = {}
        else:
            qualifier = "exact-match" if from_memory else "mt-suggestion"
            states = {"state": _DRAFT_STATE, "state-qualifier": qualifier}
        if not pair.target:
            yield self._new_target(pair, states, self._translated_source(pair, slots))
            return
        for name, value in states.items():
            yield set_attribute(self._text, pair.target, name, value)
        if all(slot.target for slot, _ in slots):
            yield from (self._set_content(s.target, self._content(s, d)) for s, d in slots if s.target)
        else:
            yield self._set_content(pair.target, self._translated_source(pair, slots))

    def _content(self, slot: _Slot, draft: Draft) -> str:
        return slot.codes.restore(draft.text, _escape, lambda start, stop: self._text[start:stop])

    def _translated_source(self, pair: _Pair, slots: Sequence[tuple[_Slot, Draft]]) -> str:
        """Return the source's content with its segments translated, and what is between them kept."""
        start, stop = pair.source.content
        edits = (
            Edit(slot.source.content[0] - start, slot.source.content[1] - start, self._content(slot, draft))
            for slot, draft in slots
        )
        return apply_edits(self._text[start:stop], edits)

    def _set_content(self, node: Node, content: str) -> Edit:
        if node.has_end_tag:
            return Edit(*node.content, content)
        end = node.opening[1]
        return Edit(end - len("/>"), end, f">{content}</{written_name(self._text, node)}>")

    def _new_target(self, pair: _Pair, states: Mapping[str, str], content: str) -> Edit:
        """Put a target after the source, with its indentation, prefix, namespaces and `xml:space`."""
        source = pair.source
        name = written_name(self._text, source).removesuffix(source.name) + "target"
        written = written_attributes(self._text, source)
        attributes = [found[0] for found in written if found[1].startswith(("xml:space", "xmlns"))]
        if not (self._is_version_2 or pair.declares_language):
            attributes.append(f'xml:lang="{self._language_tag}"')
        attributes += [f'{attribute}="{value}"' for attribute, value in states.items()]
        before = self._text[pair.element.opening[1] : source.opening[0]]
        indentation = re.search(r"(\r?\n[ \t]*)?\Z", before)
        target = f"<{' '.join([name, *attributes])}>{content}</{name}>"
        return Edit(source.span[1], source.span[1], (indentation[0] if indentation else "") + target)


def _segments(pair: _Pair) -> list[tuple[Node, Node | None]]:
    """Return the sources and targets of the segments that version 1 marks, or else the pair's own."""
    sources = _segment_marks(pair.source)
    targets = _segment_marks(pair.target) if pair.target else {}
    if sources and sources.keys() <= targets.keys():
        return [(source, targets[mark]) for mark, source in sources.items()]
    if sources and not (pair.target and (pair.target.elements or pair.target.text.strip())):
        return [(source, None) for source in sources.values()]
    if sources and not targets:
        return [(pair.element.child("source") or pair.source, pair.target)]
    return [(pair.source, pair.target)]


def _segment_marks(node: Node) -> dict[str, Node]:
    marks = (mark for mark in node.descendants() if mark.attributes.get("mtype") == "seg")
    return {mark.attributes.get("mid", str(number)): mark for number, mark in enumerate(marks)}


def _is_locked(node: Node) -> bool:
    """Tools each have a `locked` in their own namespace."""
    locks = (value for name, value in node.attributes.items() if name.rpartition(":")[2] == "locked")
    return node.attributes.get("approved") == "yes" or any(v in ("true", "yes", "locked", "1") for v in locks)


def _escape(text: str) -> str:
    return escape(_NOT_XML.sub("", text), {"\r": "&#13;"})
