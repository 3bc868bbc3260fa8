"""Names from readable ids, for entities that have no label."""

import re
from collections import Counter
from collections.abc import Iterable
from urllib.parse import unquote

from ...core.identifiers import split_id

_CODE = re.compile(r"[A-Za-z0-9_.:/-]*[0-9][A-Za-z0-9_.:/-]*")
_SERIES = re.compile("[0-9]+$")
_WORDY = re.compile(r"[A-Za-z]{2,}_[A-Za-z][a-z]+")
_DIGEST = re.compile(r"(?=.*[0-9])[0-9a-f-]{16,}", re.IGNORECASE)


def titles_from_ids(identifiers: Iterable[str]) -> dict[str, str]:
    """Return the title that each readable id spells out, and nothing for opaque ones.

    "U2" and "1984" are titles among words, but codes among codes, so the majority in each namespace decides.
    """
    parts = {identifier: split_id(identifier) for identifier in identifiers}
    codes = {local for _, local in parts.values() if _CODE.fullmatch(local) and not _WORDY.search(local)}
    lead: Counter[str] = Counter()
    for namespace, local in parts.values():
        lead[namespace] += 1 if local in codes else -1
    # A table's codes may be outnumbered by its values. A common prefix still gives them away.
    series = Counter(_SERIES.sub("0", local) for namespace, local in parts.values() if not namespace)
    numbered = {code for code in codes if series[_SERIES.sub("0", code)] > max(1, len(parts) / 10)}
    return {
        identifier: _spell(namespace, local)
        for identifier, (namespace, local) in parts.items()
        if not (local in codes and (lead[namespace] > 0 or local in numbered))
        and not _DIGEST.fullmatch(local)
    }


def spelt_title(identifier: str) -> str:
    """Return what an id would spell, if it is readable."""
    return _spell(*split_id(identifier))


def _spell(namespace: str, local: str) -> str:
    return (unquote(local) if namespace else local).replace("_", " ").replace("\0", "")
