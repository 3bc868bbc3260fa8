"""Evidence from literal values, in a form that two languages share."""

import re
from collections import defaultdict
from decimal import Decimal
from itertools import count

import numpy as np

from ....core.graphs import SAME_AS, Graph, unique_rows
from ....corpus.folding import fold
from ...settings import InductionSettings
from ..bags.views import (
    FIRST_PREDICATE_TYPE,
    BagKind,
    EarlierViews,
    View,
    ViewRules,
    ViewSet,
    frequency_ranks,
)
from ..parameters import PARAMETERS

_DATE = re.compile(
    r"\+?(-?\d{3,4})\s*[-/.年년]\s*(\d{1,2})\s*[-/.月월]\s*(\d{1,2})"
    r"(?:\s*[日일]|[t ][\d:.]+)?(?:z|[+-]\d\d:\d\d)?"
)
_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d{1,3})?")


class Values(BagKind):
    name = "values"
    rules = (ViewRules("values", typed=True),)

    def applies_to(self, graph: Graph, settings: InductionSettings) -> bool:
        return any(predicate != SAME_AS for entity in graph.entities for predicate, _ in entity.literals)

    def build(self, graph: Graph, earlier: EarlierViews | None) -> ViewSet:
        items = defaultdict(count().__next__)
        predicates = defaultdict(count().__next__)
        entries = [
            (number, items[item], predicates[predicate])
            for number, entity in enumerate(graph.entities)
            for predicate, value in entity.literals
            if predicate != SAME_AS
            for item in value_items(value)
        ]
        bag, item, predicate = unique_rows(np.array(entries, int).reshape(-1, 3)).T
        relation_type = FIRST_PREDICATE_TYPE + frequency_ranks(predicate, PARAMETERS.max_predicates)
        view = View(len(items), np.arange(len(graph)), bag, item, relation_type)
        return ViewSet({"values": view}, labels={"values": list(items)})


def value_items(value: str) -> list[str]:
    """Return a value's exact form, then any looser ones: a date's year, a rounded number, digits in text."""
    text = " ".join(fold(value).split())
    if date := _DATE.fullmatch(text):
        year, month, day = map(int, date.groups())
        return [f"{year}-{month:02}-{day:02}", str(year)]
    if _NUMBER.fullmatch(text):
        return [f"{Decimal(text).normalize():f}", f"≈{float(text):.{PARAMETERS.rounded_digits}g}"]
    if not 0 < len(text) <= PARAMETERS.max_value_length:
        return []
    digits = [re.sub(r"\D", "", group).lstrip("0") for group in re.findall(r"\d+(?:[,.' ]\d{3}\b)*", text)]
    return [text, *(number for number in digits if len(number) >= PARAMETERS.min_number_digits)]
