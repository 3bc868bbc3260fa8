"""Literal values in a form that two languages share."""

import re
from decimal import Decimal

from ...corpus.folding import fold

_DATE = re.compile(
    r"\+?(-?\d{3,4})\s*[-/.年년]\s*(\d{1,2})\s*[-/.月월]\s*(\d{1,2})"
    r"(?:\s*[日일]|[t ][\d:.]+)?(?:z|[+-]\d\d:\d\d)?"
)
_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,3})?")
_LONGEST = 100


def value_items(value: str) -> list[str]:
    """Return a value's exact form, then any looser ones: a date's year, a rounded number, digits in text."""
    text = " ".join(fold(value).split())
    if date := _DATE.fullmatch(text):
        year, month, day = map(int, date.groups())
        return [f"{year}-{month:02}-{day:02}", str(year)]
    if _NUMBER.fullmatch(text):
        return [f"{Decimal(text).normalize():f}", f"≈{float(text):.3g}"]
    digits = [re.sub(r"\D", "", group).lstrip("0") for group in re.findall(r"\d+(?:[,.' ]\d{3}\b)*", text)]
    return [text, *(number for number in digits if len(number) > 2)] if 0 < len(text) <= _LONGEST else []
