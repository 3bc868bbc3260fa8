"""A translation memory: the segments that people have translated already."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable
from functools import cached_property


class TranslationMemory:
    """It is read on first use, since most translations never ask it."""

    def __init__(self, read: Callable[[], Iterable[tuple[str, str]]] = tuple) -> None:
        """`read` yields each segment's source and target."""
        self._read = read

    @cached_property
    def pairs(self) -> list[tuple[str, str]]:
        return list(self._read())

    def exact_matches(self, sources: Collection[str]) -> dict[str, str]:
        """Return the most frequent translation of each source that has one; of equals, the latest.

        Only spacing and Unicode composition may differ. The memory is streamed, as it may be a large corpus.
        """
        wanted = set(map(_match_key, sources))
        targets: defaultdict[str, list[str]] = defaultdict(list)
        for source, target in self._read() if wanted else ():
            if (key := _match_key(source)) in wanted:
                targets[key].append(target.strip())
        best = {key: Counter(reversed(found)).most_common(1)[0][0] for key, found in targets.items()}
        return {source: best[key] for source in sources if (key := _match_key(source)) in best}


def _match_key(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())
