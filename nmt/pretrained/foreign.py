"""Finding the text that a model's vocabulary cannot hold."""

from collections.abc import Callable

import regex

Knows = Callable[[str], bool]

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
# A word, or else one character as a reader sees it. A script without spaces shows no words.
_UNIT = regex.compile(rf"(?:(?![{_UNSPACED}])[\p{{L}}\p{{Nd}}]\p{{M}}*)+|\X")
_CHARACTER = regex.compile(r"\X")
_PLAIN_PUNCTUATION = {
    **dict.fromkeys("‘’‚‛ʼ‹›", "'"),
    **dict.fromkeys("“”„‟«»", '"'),
    **dict.fromkeys("‐‑‒–—―−", "-"),
    # A soft hyphen and a byte order mark are no part of the text.
    **dict.fromkeys("\u00ad\ufeff", ""),
}


def with_known_punctuation(text: str, knows: Knows) -> str:
    """Give the plain quotation mark or dash for one that the model lacks."""
    return "".join(_PLAIN_PUNCTUATION[c] if c in _PLAIN_PUNCTUATION and not knows(c) else c for c in text)


def foreign_spans(text: str, knows: Knows) -> list[tuple[int, int]]:
    """Return each run of symbols that the model lacks, and of words with a letter that it lacks."""
    if text.isascii() and all(map(knows, set(text))):
        return []
    spans: list[tuple[int, int]] = []
    for unit in _UNIT.finditer(text):
        if all(map(knows, _CHARACTER.findall(with_known_punctuation(unit[0], knows)))):
            continue
        continues = spans and not text[spans[-1][1] : unit.start()].strip()
        spans.append((spans.pop()[0] if continues else unit.start(), unit.end()))
    return spans
