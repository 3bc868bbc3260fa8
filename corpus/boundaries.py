"""Where words end in Thai, Lao, Khmer and Burmese, by ICU's dictionaries."""

from itertools import accumulate

import regex

DICTIONARY_SEGMENTED = ("km", "lo", "my", "th")
# ICU leaves a Latin word or a number joined to its neighbours, so each run of these scripts is split alone.
_RUN = regex.compile(r"([\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]+)")


def split_words(text: str, language: str) -> list[str]:
    """Cut a text into pieces that join to give it back. A stretch in any other script is one piece."""
    from icu4py.breakers import WordBreaker

    pieces = []
    for place, run in enumerate(_RUN.split(text)):
        pieces += WordBreaker(run, language) if place % 2 else [run]
    return pieces


def inside_words(text: str, language: str) -> set[int]:
    """Return the offsets that lie between two letters of one word in these scripts."""
    in_runs = {offset for run in _RUN.finditer(text) for offset in range(run.start() + 1, run.end())}
    return in_runs.difference(accumulate(map(len, split_words(text, language))))
