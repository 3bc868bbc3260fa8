"""Writing a translation with its markup, and with spaces where they belong.

A decoder sees placeholders as words, with spaces around them that the markup may not have had.
"""

from collections.abc import Sequence

from ...core.annotation import BLANK, Kind, Markup, Sentence
from .placing import Items

_Word = str | Markup


def write(items: Items, source: Sentence, spaced: bool, padded: bool) -> str:
    """With `padded`, every placeholder stands apart, so that nothing can be read as more of it."""
    written = []
    left: _Word = ""
    gap: list[_Word] = []
    for item in (*items, ""):
        word = item if isinstance(item, str) else source.markup[item]
        if word.isspace() if isinstance(word, str) else word.kind in BLANK:
            gap.append(word)
            continue
        between = _between(left, gap, word, source, spaced)
        if padded and left and word and Markup in (type(left), type(word)) and " " not in between:
            between += " "
        written += [between, _text(word)]
        left = word
        gap = []
    return "".join(written).strip()


def _between(left: _Word, gap: Sequence[_Word], right: _Word, source: Sentence, spaced: bool) -> str:
    """Write the tags and the spaces between two words, either of which may be a placeholder."""
    tags = [each for each in gap if isinstance(each, Markup)]
    spaces = [each for each in gap if isinstance(each, str)]
    if any(tag.kind is Kind.SPACE for tag in tags):
        return _as_in_source(tags, source, [tag for tag in tags if tag.kind is Kind.SPACE])
    marks = [each for each in (left, *tags, right) if isinstance(each, Markup)]
    if not marks:
        return "".join(spaces[:1])
    if _were_joined(left, marks, right, source):
        return "".join(map(_text, tags))
    would_merge = _is_wordlike(left, -1) and _is_wordlike(right, 0)
    if not tags:
        return spaces[0] if spaces else " " * would_merge
    after_bracket = gap[0] is tags[0] and tags[0].kind is Kind.OPENING and _opens(left)
    before_stop = gap[-1] is tags[-1] and tags[-1].kind is Kind.CLOSING and _is_punctuation(right)
    has_space = would_merge or (spaced and bool(spaces) and not after_bracket and not before_stop)
    closed = max((place + 1 for place, tag in enumerate(tags) if tag.kind is Kind.CLOSING), default=0)
    return "".join([*map(_text, tags[:closed]), " " * has_space, *map(_text, tags[closed:])])


def _as_in_source(tags: Sequence[Markup], source: Sentence, breaks: Sequence[Markup]) -> str:
    text = ""
    for tag in tags:
        if tag in breaks:
            before = " " * source.text[: tag.start].endswith(" ")
            text = text.removesuffix(before) + before + tag.text + " " * source.text.startswith(" ", tag.stop)
        else:
            text += tag.text
    return text


def _were_joined(left: _Word, marks: Sequence[Markup], right: _Word, source: Sentence) -> bool:
    """Whether the source has just this with no space in it, as in `%dkg`, `{0}{1}` or `CO<sub>2`."""
    before = left[-1:] if isinstance(left, str) else ""
    after = right[:1] if isinstance(right, str) else ""
    if not all(_is_wordlike(side, 0) for side in (before, after) if side):
        return False
    joined = before + "".join(map(_text, marks)) + after
    return bool(left and right) and source.text.startswith(joined, marks[0].start - len(before))


def _is_wordlike(word: _Word, end: int) -> bool:
    """Whether it needs a space in any language. An ideograph does not."""
    if isinstance(word, Markup):
        return not word.text.startswith(("&", "\\"))
    return bool(word) and (word[end].islower() or word[end].isupper() or word[end].isdigit())


def _opens(word: _Word) -> bool:
    return _is_punctuation(word) and _text(word) not in ".,;:!?…"


def _is_punctuation(word: _Word) -> bool:
    return not _text(word)[:1].isalnum() and not _is_wordlike(word, 0)


def _text(word: _Word) -> str:
    return word if isinstance(word, str) else word.text
