"""Repairing a translation whose markup was lost, crossed or put in the wrong order."""

from collections.abc import Sequence
from itertools import pairwise

import regex

from ...core.annotation import BLANK, Kind, Markup, Sentence, pair_up
from .checks import is_unnumbered

Items = list[str | int]
"""A translation's words, punctuation and spaces, with each mark as its place in the source's markup."""
SURPLUS = -1
"""The item for a placeholder that was doubled or made up."""

_STOPS = frozenset(".,;:!?)")
_UNIT = regex.compile(r"\s+|&#?\w+;|\p{Han}|[\w--\p{Han}]+(?:['’.,:-][\w--\p{Han}]+)*|.", regex.V1)


def units(text: str) -> list[str]:
    """Cut text wherever a mark could go."""
    return _UNIT.findall(text)


def repair(items: Items, source: Sentence) -> tuple[Items, list[str]]:
    """Return items that hold every mark once, in an order that is valid, and a flag for each guess."""
    marks = source.markup
    partners = pair_up(marks)
    original = _source_items(source)
    items = _without(items, {SURPLUS})
    items = _without(items, _emptied(items, original, marks, partners))
    flags = []
    for place, mark in enumerate(marks):
        if place not in items:
            if not _wrap_same_words(items, source, place, partners.get(place)):
                _insert(items, original, marks, place, partners.get(place))
            flags.append(f"`{mark.text}` was placed by guess.")
    tags = [place for place, mark in enumerate(marks) if mark.kind in (Kind.OPENING, Kind.CLOSING)]
    if _parents(_order_in(items, tags), marks, partners) != _parents(tags, marks, partners):
        items = _in_source_order(items, tags)
        flags.append("The tags were crossed, and were put in the source's order.")
    unnumbered = [place for place, mark in enumerate(marks) if is_unnumbered(mark)]
    if _order_in(items, unnumbered) != unnumbered:
        items = _in_source_order(items, unnumbered)
        flags.append("Placeholders that have no number or name were put back in the source's order.")
    return items, list(dict.fromkeys(flags))


def _source_items(source: Sentence) -> Items:
    items: Items = []
    done = 0
    for place, mark in enumerate(source.markup):
        items += [*units(source.text[done : mark.start]), place]
        done = mark.stop
    return [*items, *units(source.text[done:])]


def _words(items: Sequence[str | int], marks: Sequence[Markup]) -> list[int]:
    """Return the index of each item that is a word, or a mark that stands for one."""
    return [
        index
        for index, item in enumerate(items)
        if (marks[item].kind not in BLANK if isinstance(item, int) else item[0].isalnum())
    ]


def _width(items: Items, marks: Sequence[Markup], pair: tuple[int, int]) -> int:
    first, last = sorted(map(items.index, pair))
    return len(_words(items[first:last], marks))


def _emptied(items: Items, original: Items, marks: Sequence[Markup], partners: dict[int, int]) -> set[int]:
    """Return the tags of the pairs that have lost their words, which are no better than lost pairs."""
    present = [pair for pair in partners.items() if pair[0] in items and pair[1] in items]
    return {pair[0] for pair in present if _width(original, marks, pair) and not _width(items, marks, pair)}


def _without(items: Items, unwanted: set[int]) -> Items:
    """Leave no space before a stop that came after one of them."""
    kept: Items = []
    for item, following in pairwise([*items, ""]):
        if item not in unwanted:
            kept.append(item)
        while item in unwanted and following in _STOPS and kept and str(kept[-1]).isspace():
            kept.pop()
    return kept


def _wrap_same_words(items: Items, source: Sentence, place: int, partner: int | None) -> bool:
    """Put a lost tag beside its pair's content, if that is a name or was copied. Say whether it was."""
    if partner is None:
        return False
    opening, closing = (source.markup[each] for each in sorted((place, partner)))
    content = source.part(opening.stop, closing.start)
    written = [item if isinstance(item, str) else source.markup[item].text for item in items]
    text = "".join(written)
    spans = [match.span() for match in regex.finditer(regex.escape(content.text.strip()), text)]
    for link in content.links:
        if content.text[link.start : link.stop] == content.text.strip():
            spans = link.name.find_any_form(text)
    bounds = {0: 0}
    offset = 0
    for index, each in enumerate(written, 1):
        offset += len(each)
        bounds[offset] = index
    whole = [span for span in spans if span[0] in bounds and span[1] in bounds]
    if len(whole) == 1:
        items.insert(bounds[whole[0][place > partner]], place)
    return len(whole) == 1


def _insert(items: Items, original: Items, marks: Sequence[Markup], place: int, partner: int | None) -> None:
    """Put a mark as far through the words as it was in the source, or as far from its partner."""
    words = _words(items, marks)
    scale = len(words) / max(1, len(_words(original, marks)))
    if partner in items and partner is not None:
        width = max(1, round(scale * _width(original, marks, (place, partner))))
        partner_at = len(_words(items[: items.index(partner)], marks))
        before = partner_at + (width if place > partner else -width)
    else:
        before = round(scale * len(_words(original[: original.index(place)], marks)))
        before = min(before, len(words) - (marks[place].kind is Kind.OPENING))
    before = min(max(before, 0), len(words))
    if before and (marks[place].kind is Kind.CLOSING or before == len(words)):
        items.insert(words[before - 1] + 1, place)
    else:
        items.insert(words[before] if words else 0, place)


def _order_in(items: Items, places: Sequence[int]) -> list[int]:
    wanted = set(places)
    return [item for item in items if isinstance(item, int) and item in wanted]


def _in_source_order(items: Items, places: Sequence[int]) -> Items:
    wanted = set(places)
    ordered = iter(places)
    return [next(ordered) if item in wanted else item for item in items]


def _parents(order: Sequence[int], marks: Sequence[Markup], partners: dict[int, int]) -> dict[int, int]:
    """Return what each tag comes under: the open pair, or else the last tag whose partner is elsewhere."""
    parents = {}
    opened = [-1]
    for place in order:
        parents[place] = opened[-1]
        if place not in partners or marks[place].kind is Kind.OPENING:
            opened.append(place)
        elif len(opened) > 1:
            opened.pop()
    return parents
