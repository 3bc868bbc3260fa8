"""Annotating training pairs with the glossary names that their references contain, to teach copying."""

from collections.abc import Sequence
from zlib import crc32

from ..core.annotation import Copy, Example
from .linking import Linker


def annotate(linker: Linker, share: float, pairs: Sequence[tuple[str, str]]) -> list[Example]:
    """Annotate the names in a `share` of the pairs. Which ones depends on their text alone."""
    return [
        Example(source, target, _copies(linker, source, target))
        if crc32(source.encode()) < share * 2**32
        else Example(source, target)
        for source, target in pairs
    ]


def _copies(linker: Linker, source: str, target: str) -> list[Copy]:
    copies: list[Copy] = []
    # However unlikely a link, the reference proves it. Longer names choose their places first.
    for link in sorted(linker.link(source, unlikely=True).links, key=lambda link: -len(link.name.text)):
        for start, stop in link.name.find(target):
            if all(stop <= copy.target[0] or copy.target[1] <= start for copy in copies):
                copies.append(Copy((link.start, link.stop), link.name.text, (start, stop)))
                break
    return copies
