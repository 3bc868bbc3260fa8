"""Matching predicates against settings, and giving them relationship types for Neo4j."""

import re
from collections.abc import Collection, Mapping

import regex

from ..core.fingerprints import fingerprint
from ..core.identifiers import local_name

WRITE_BACK = "TRANSLATES_TO"
_MAX_TYPE_LENGTH = 80


def assign_types(predicates: Collection[str], assigned: Mapping[str, str]) -> dict[str, str]:
    """Give each predicate a relationship type, such as BIRTH_PLACE. Those already assigned never change."""
    types = dict(assigned)
    taken = {WRITE_BACK, *types.values()}
    for predicate in sorted(set(predicates) - types.keys()):
        words = regex.findall(
            r"[\p{L}\p{M}\p{N}]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", local_name(predicate))
        )
        readable = "_".join(words).upper()[:_MAX_TYPE_LENGTH] or "RELATION"
        types[predicate] = f"{readable}_{fingerprint(predicate)[:6]}" if readable in taken else readable
        taken.add(types[predicate])
    return types
