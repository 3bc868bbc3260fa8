"""What capital letters say about a mention."""

import unicodedata

import regex

from .folding import fold
from .spelling import visible

_SENTENCE_START = regex.compile(r"(?r)(?:^|[.!?…:\n]['\"’”»)]*\s|\n)(?:<[^<>]*>|[^\w<>])*$")
_MAX_WORDLIKE_LETTERS = 3  # Most acronyms that are also common words are this short.
_SHOUTED = regex.compile(r"\p{Lu} \p{Lu}+ \p{Lu}")


def letter_case(written: str, first_word: int) -> int:
    """Return 1 for a capitalised phrase, -1 for a lower-case one, and 0 where case says nothing."""
    if written.islower():
        return -1
    return int(first_word > 0 and written != written.lower())


def adjoins_capital(text: str, start: int, stop: int) -> bool:
    """Whether a capitalised word stands beside a mention, other than the sentence's first."""
    before, after = text[:start].rsplit(" ", 2), text[stop:]
    return (after[:1] == " " and after[1:2].isupper()) or (
        len(before) == 3 and not before[2] and before[1].isalpha() and before[1].istitle()
    )


def starts_sentence(text: str, start: int) -> bool:
    """Whether only tags and punctuation stand between the end of a sentence and this offset."""
    return bool(_SENTENCE_START.match(text, endpos=start))


def is_acronym(name: str) -> bool:
    """Whether a name is one word in capitals, such as WHO or U.S."""
    return name.isupper() and " " not in name and len(capitals(name)) > 1


def in_capitals(written: str) -> bool:
    """Whether a mention is written as an acronym is. Its ending may be in lower case, as in "APIs"."""
    return len(capitals(written)) > 1


def may_be_acronym(text: str, start: int, stop: int) -> bool:
    """Whether its case suits an acronym: "Nato" does inside a sentence, and "TELL US MORE" does not."""
    written = text[start:stop]
    short = len(written) <= _MAX_WORDLIKE_LETTERS
    if in_capitals(written):
        return not (short and text.isupper() and _SHOUTED.search(text))
    return not short and written[0].isupper() and not starts_sentence(text, start)


def capitals(text: str) -> str:
    """Return a text's capital letters, which tell "Turkey" from "turkey"."""
    return "" if text.islower() else "".join(filter(str.isupper, unicodedata.normalize("NFKC", text)))


def cased_key(text: str) -> str:
    """Return what two spellings share only if they are one term: they may differ in anything but case."""
    return f"{fold(visible(text))}\t{capitals(text)}"
