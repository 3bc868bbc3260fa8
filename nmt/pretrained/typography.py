"""Writing a translation with the punctuation and the letters of a translation memory.

A model's subwords fold "…" into "...", a no-break space into a space and "，" into ",", and lack some marks
and letters altogether. No tuning can teach it those. So it is tuned on plain spellings, and what the memory
writes for each is put back afterwards: a mark by the characters on either side of it, and a word by itself.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import regex
from anyascii import anyascii
from pydantic import TypeAdapter, ValidationError

from ...core.manifest import MANIFEST_FILE, Manifest, damaged_model
from .foreign import Knows, with_known_punctuation

_MARKS = {
    "ellipsis": r"(?<!\.)\.\.\.(?!\.)|…",
    "double quote": '["“”„‟«»]',
    "single quote": "['‘’‚‛‹›]",
    "dash": r"(?<!\S)-(?!\S)|[–—―]",
    "space": "[ \u00a0\u202f]",
    **{
        plain: regex.escape(plain) + f"|{wide}"
        for plain, wide in zip(",:;!?()", "，：；！？（）", strict=True)
    },
}
_KINDS = list(_MARKS)
_MARK = regex.compile("|".join(f"({pattern})" for pattern in _MARKS.values()))
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_UNSPACED_LETTER = regex.compile(f"[{_UNSPACED}]")
_WORD = regex.compile(rf"(?:(?![{_UNSPACED}])\p{{L}}\p{{M}}*)+")
_CHARACTER = regex.compile(r"\X")

_MIN_COUNT = 3
_MIN_SHARE = 2 / 3
"""Where the memory is less sure of a mark than this, the model's choice stands."""


@dataclass(frozen=True)
class Typography:
    """What a memory writes. A tuned model's manifest stores the fields."""

    marks: dict[str, str] = field(default_factory=dict)
    """The mark for each kind, and for each kind between two neighbours. An empty one leaves it as it is."""
    spellings: dict[str, str] = field(default_factory=dict)
    """The true spelling of words that the model can write only without some letter."""

    def apply(self, text: str, keep: Sequence[tuple[int, int]] = ()) -> str:
        """Rewrite a translation, except in the spans to `keep`."""
        changes = [(match.span(), self.spellings.get(match[0])) for match in _WORD.finditer(text)]
        for match, kind, context in _marks(text):
            changes.append((match.span(), self.marks.get(context, self.marks.get(kind))))
        for (start, stop), written in sorted((c for c in changes if c[1]), reverse=True):
            if not any(start < last and first < stop for first, last in keep):
                text = f"{text[:start]}{written}{text[stop:]}"
        return text


def stored_typography(folder: Path, manifest: Manifest) -> Typography:
    try:
        return TypeAdapter(Typography).validate_python(manifest.architecture.get("typography", {}))
    except ValidationError:
        raise damaged_model(folder / MANIFEST_FILE, "its `typography` is not two tables of text") from None


def plain_spelling(text: str, knows: Knows) -> str:
    """Write the nearest ASCII for each letter that the model lacks, and the plain form of such a mark."""
    text = with_known_punctuation(text, knows)
    if all(map(knows, set(text))):
        return text
    return _WORD.sub(lambda word: "".join(_plain_letters(word[0], knows)), text)


class TypographyCounter:
    """Learns a `Typography` from the target side of a memory."""

    def __init__(self, knows: Knows) -> None:
        self._knows = knows
        self._marks: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self._words: Counter[str] = Counter()

    def add(self, text: str) -> None:
        self._words.update(_WORD.findall(text))
        for match, kind, context in _marks(text):
            self._marks[kind][match[0]] += 1
            self._marks[context][match[0]] += 1

    def result(self) -> Typography:
        usual = {key: _usual(counts) for key, counts in self._marks.items() if counts.total() >= _MIN_COUNT}
        marks = {key: mark for key, mark in usual.items() if key in _MARKS or mark != usual[key[2:]]}
        commonest: dict[str, str] = {}
        for word, _ in self._words.most_common():
            commonest.setdefault(plain_spelling(word, self._knows), word)
        spellings = {
            plain: word for plain, word in commonest.items() if plain != word and _WORD.fullmatch(plain)
        }
        return Typography(marks, spellings)


def _plain_letters(word: str, knows: Knows) -> Iterable[str]:
    return (letter if knows(letter) else anyascii(letter) for letter in _CHARACTER.findall(word))


def _usual(counts: Counter[str]) -> str:
    mark, count = counts.most_common(1)[0]
    return mark if count >= _MIN_SHARE * counts.total() else ""


def _marks(text: str) -> Iterator[tuple[regex.Match[str], str, str]]:
    """Yield each mark, its kind, and its kind after a character for each of its two neighbours."""
    for match in _MARK.finditer(text):
        kind = _KINDS[(match.lastindex or 1) - 1]
        before = text[max(0, match.start() - 1) : match.start()]
        after = text[match.end() : match.end() + 1]
        yield match, kind, _neighbour(before) + _neighbour(after) + kind


def _neighbour(character: str) -> str:
    """Return one character that stands for all those like it, however the subwords have folded them."""
    if not character.strip():
        return " "
    if character.isdigit():
        return "0"
    if character.isalpha() or unicodedata.category(character).startswith("M"):
        return "w" if _UNSPACED_LETTER.match(character) else "a"
    return unicodedata.normalize("NFKC", character)[0]
