"""Predicates, as users refer to them and as Cypher shows them."""

import re
from collections.abc import Collection, Mapping
from functools import lru_cache
from urllib.parse import unquote

import regex

from ..core.fingerprints import fingerprint
from ..core.graphs import Graph
from .files.names import split_id

WRITE_BACK = "TRANSLATES_TO"
_LONGEST_TYPE = 80


@lru_cache(maxsize=2**16)
def _local_name(predicate: str) -> str:
    return unquote(split_id(predicate)[1]).rpartition(":")[2]


@lru_cache(maxsize=2**16)
def predicate_rank(predicate: str, listed: tuple[str, ...]) -> int | None:
    """Return where a setting lists a predicate, if it does.

    Tables write `label` or `rdfs:label` for the whole IRI, and settings may do the same.
    """
    for rank, entry in enumerate(listed):
        either_short = "//" not in predicate or "//" not in entry
        if predicate == entry or (
            either_short and _local_name(predicate).lower() == _local_name(entry).lower()
        ):
            return rank
    return None


def relations_named(graph: Graph, listed: tuple[str, ...]) -> list[int]:
    """Return the numbers of the relations that a setting lists."""
    return [n for n, relation in enumerate(graph.relations) if predicate_rank(relation, listed) is not None]


def assign_types(predicates: Collection[str], assigned: Mapping[str, str]) -> dict[str, str]:
    """Give each predicate a relationship type, such as BIRTH_PLACE. Those already assigned never change."""
    types = dict(assigned)
    taken = {WRITE_BACK, *types.values()}
    for predicate in sorted(set(predicates) - types.keys()):
        words = regex.findall(
            r"[\p{L}\p{M}\p{N}]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", _local_name(predicate))
        )
        readable = "_".join(words).upper()[:_LONGEST_TYPE] or "RELATION"
        types[predicate] = f"{readable}_{fingerprint(predicate)[:6]}" if readable in taken else readable
        taken.add(types[predicate])
    return types
