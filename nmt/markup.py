"""How names are shown to a network, after Dinu et al. (2019), and how it is to write them.

    source: He lives in <name> Cologne <as> Köln </name> .
    target: Er wohnt in <name> Köln </name> .

The markers in the target are ours. A network learns where they go long before it copies faultlessly, and
what it gets wrong between them can be put right without another search.
"""

from collections.abc import Iterable, Sequence

from .subwords import AS, CLOSE, END, OPEN

Parts = list[str | int]
Span = tuple[int, int]


def source_parts(text: str, names: Iterable[tuple[Span, str]]) -> Parts:
    return _marked(text, [(span, True, [AS, name]) for span, name in names])


def target_parts(text: str, names: Iterable[tuple[Span, str]]) -> Parts:
    return _marked(text, [(span, name.startswith(" "), []) for span, name in names])


def split_at_names(ids: Sequence[int]) -> list[list[int]]:
    """Return text, a name, text, and so on, without markers. One that has no partner is ignored."""
    parts: list[list[int]] = [[]]
    opened = None
    for token in ids:
        if token == OPEN:
            opened = len(parts[-1])
        elif token != CLOSE:
            parts[-1].append(token)
        elif opened is not None:
            parts[-1:] = parts[-1][:opened], parts[-1][opened:], []
            opened = None
    return parts


def join_at_names(parts: Sequence[Sequence[int]]) -> list[int]:
    return [token for n, part in enumerate(parts) for token in ([OPEN, *part, CLOSE] if n % 2 else part)]


def _marked(text: str, spans: Sequence[tuple[Span, bool, Parts]]) -> Parts:
    """Put markers around spans. Each comes with whether it takes in a leading space, and parts to append."""
    parts: Parts = []
    done = len(text) - len(text.lstrip())
    text = " " + text
    for (start, stop), with_space, extra in sorted(spans):
        start += 0 if with_space and text[start] == " " and start >= done else 1
        parts += [text[done:start], OPEN, text[start : stop + 1], *extra, CLOSE]
        done = stop + 1
    return [*parts, text[done:].rstrip(), END]
