"""How the corpus writes and translates each name, which the glossary follows."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence

import numpy as np

from ..core.evidence import Rendering, Usage
from .encoding import Side
from .folding import unescape
from .mentions import letter_case
from .phrases import project_mentions
from .symmetrisation import Links
from .tokens import Tokeniser

_RENDERINGS = 5
_EXAMPLES = 5

_Place = tuple[int, int, int]  # A sentence, and a first and last word in it.


def describe_usage(
    source: Side,
    target: Side,
    links: Links,
    keys: Sequence[str],
    tokeniser: Tokeniser,
    read_targets: Callable[[Collection[int]], Mapping[int, str]],
) -> list[Usage]:
    """Describe every name that `source` has. `read_targets` fetches raw sentences, to recover spellings."""
    places: defaultdict[int, defaultdict[bytes, list[_Place]]] = defaultdict(lambda: defaultdict(list))
    mentions, spans = source.mentions, project_mentions(source, links)
    found = spans[:, 0] >= 0
    for (sentence, name), (first, last) in zip(
        mentions[["sentence", "name"]][found].tolist(), spans[found].tolist(), strict=True
    ):
        words = target.tokens[target.offsets[sentence] :][first : last + 1]
        places[name][words.tobytes()].append((sentence, first, last))
    commonest = {
        name: sorted(groups.values(), key=len, reverse=True)[:_RENDERINGS] for name, groups in places.items()
    }
    texts = read_targets(
        {place[0] for top in commonest.values() for group in top for place in _examples(group)}
    )

    totals = np.bincount(mentions["name"])
    cases = [np.bincount(mentions["name"], weights) for weights in (mentions["case"], abs(mentions["case"]))]
    usages = []
    for name in np.flatnonzero(totals).tolist():
        spelt = [_spell(group, texts, tokeniser) for group in commonest.get(name, [])]
        # German capitalises every noun, so a lower-case translation counts against a capitalised name.
        known = [cases[0][name] / cases[1][name]] if cases[1][name] else []
        known += [case for _, case in spelt[:1] if case]
        renderings = [rendering for rendering, _ in spelt]
        usages.append(Usage(keys[name], int(totals[name]), float(min(known, default=0)), renderings))
    return usages


def _examples(places: Sequence[_Place]) -> Sequence[_Place]:
    return places[:: -(-len(places) // _EXAMPLES)]


def _spell(
    places: Sequence[_Place], texts: Mapping[int, str], tokeniser: Tokeniser
) -> tuple[Rendering, float]:
    spellings: Counter[str] = Counter()
    cases = []
    for sentence, first, last in _examples(places):
        spans = tokeniser.tokenise(texts[sentence]).spans()
        written = tokeniser.close_up(unescape(texts[sentence][spans[first][0] : spans[last][1]]))
        spellings[written] += 1
        cases.append(letter_case(written, first))
    case = sum(cases) / max(np.count_nonzero(cases), 1)
    return Rendering(spellings.most_common(1)[0][0], len(places)), case
