"""From pairs of entities to a glossary: one translation for each source term.

A right pair can still be a wrong translation. Its name may mostly be an ordinary word, or belong to a
better known entity, and the corpus may render it more briefly than the graph does.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from ..core.evidence import Usage
from ..core.pairs import Origin, Pair
from ..core.progress import Step
from ..corpus.names import Names

_ATTESTED = 3  # Fewer aligned mentions than this may all be the aligner's mistakes.
_USUAL = 1 / 3  # The share of a name's mentions that makes a rendering the usual one.


@dataclass(frozen=True, slots=True)
class Entry:
    source: str
    target: str
    source_id: str
    target_id: str
    origin: Origin
    confidence: float | None
    mentions: int
    """How often the training corpus has the source term."""
    attested: int
    """How often it translates the term so."""


@dataclass(frozen=True, slots=True)
class _Claim:
    """One pair's claim on a source term."""

    term: str
    pair: Pair
    target: str
    target_keys: frozenset[str]
    prominence: int
    decided: bool
    """Whether a person approved this very term, rather than another name of its entity."""


def build_glossary(
    pairs: Iterable[Pair], names: Names, usages: Mapping[str, Usage], step: Step
) -> list[Entry]:
    claims: defaultdict[str, list[_Claim]] = defaultdict(list)
    for pair in pairs:
        if not (pair.source and pair.target):
            step.count("pairs without a name")
            continue
        if pair.origin == "graph" and pair.source_id == pair.target_id and pair.source == pair.target:
            step.count("left out as one IRI with one name, such as a class")
            continue
        for claim in _claims(pair, names):
            claims[names[0].tokeniser.key(claim.term)].append(claim)
    entries = []
    for key, rivals in sorted(claims.items()):
        outcome = _settle(key, rivals, names, usages.get(key))
        if isinstance(outcome, Entry):
            entries.append(outcome)
        else:
            step.count(outcome)
    step.count("entries", len(entries))
    return entries


def _claims(pair: Pair, names: Names) -> list[_Claim]:
    source, target = names[0].graph.find(pair.source_id), names[1].graph.find(pair.target_id)
    reviewed = pair.origin == "review"
    # A person's own wording stands as written; a title loses its disambiguator.
    rendering = pair.target if reviewed and pair.target != target.name else names[1].term(pair.target)
    own = pair.source if reviewed and pair.source != source.name else names[0].term(pair.source)
    keys = frozenset(map(names[1].tokeniser.key, (rendering, *target.names)))
    return [
        _Claim(term, pair, rendering, keys, source.degree, reviewed and term == own)
        for term in dict.fromkeys((own, names[0].term(source.name) or own, *source.aliases))
    ]


def _settle(key: str, claims: Sequence[_Claim], names: Names, usage: Usage | None) -> Entry | str:
    """Return a term's entry, or why it gets none."""
    mentions, renderings = (usage.mentions, usage.renderings) if usage else (0, ())
    counts = {names[1].tokeniser.key(rendering.text): rendering.count for rendering in renderings}

    def support(claim: _Claim) -> int:
        return sum(counts.get(target, 0) for target in claim.target_keys)

    def entry(claim: _Claim, target: str) -> Entry:
        pair, attested = claim.pair, counts.get(names[1].tokeniser.key(target), 0)
        origin = "alias" if pair.origin == "review" and not claim.decided else pair.origin
        return Entry(
            claim.term, target, pair.source_id, pair.target_id, origin, pair.confidence, mentions, attested
        )

    if decided := [claim for claim in claims if claim.decided]:
        return entry(decided[-1], decided[-1].target)
    best = max(
        claims,
        key=lambda c: (
            support(c),
            c.prominence,
            c.pair.origin != "alias",
            c.pair.confidence or -(c.pair.distance or 0),
        ),
    )
    if (
        usage
        and support(best) < _USUAL * mentions
        and (usage.case < 0 or (not usage.case and mentions >= _ATTESTED))
    ):
        return "left out as ordinary words"
    if renderings and best.pair.origin != "review":
        usual = renderings[0]
        if names[1].tokeniser.key(usual.text) == names[1].tokeniser.key(best.target):
            return entry(best, best.target)
        known = names[1].tokeniser.key(usual.text) in best.target_keys
        if known or usual.count >= max(_ATTESTED, _USUAL * mentions):
            return entry(best, usual.text)
    paired = {claim.pair.source_id for claim in claims}
    bearers = (names[0].graph.entities[number] for number in names[0].bearers.get(key, ()))
    if not support(best) and any(e.degree > best.prominence and e.id not in paired for e in bearers):
        return "left out for a better known bearer that has no pair"
    return entry(best, best.target)
