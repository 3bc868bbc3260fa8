"""From pairs of entities to a glossary: one translation for each source term.

A right pair can still be a wrong translation. Its name may mostly be an ordinary word, or belong to a
better known entity, and the corpus may render it more briefly than the graph does.
"""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from ..core.pairs import Origin
from ..core.progress import Step
from .candidates import EntryCandidate, EntryCandidates

_ATTESTED = 3  # Fewer aligned mentions than this may all be the aligner's mistakes.
_USUAL = 1 / 3  # The share of a name's mentions that makes a rendering the usual one.


@dataclass(frozen=True, slots=True)
class Entry:
    source: str
    target: str
    source_id: str
    target_id: str
    origin: Origin
    mentions: int
    """How often the training corpus has the source term."""
    attested: int
    """How often it translates the term so."""


def build_glossary(claims: EntryCandidates, step: Step) -> list[Entry]:
    entries = []
    for key in sorted(claims.by_term):
        outcome = choose_entry(key, claims)
        if isinstance(outcome, Entry):
            entries.append(outcome)
        else:
            step.count(outcome)
    step.count("entries", len(entries))
    return entries


def choose_entry(key: str, claims: EntryCandidates) -> Entry | str:
    """Return a term's entry, or why it gets none."""
    rivals, names = claims.by_term[key], claims.names
    usage = claims.usage(key)
    counts, spellings = count_renderings(key, claims)

    def support(claim: EntryCandidate) -> int:
        return sum(counts[target] for target in claim.target_keys)

    def entry(claim: EntryCandidate, target: str) -> Entry:
        pair, attested = claim.pair, counts[names[1].tokeniser.key(target)]
        origin = "alias" if pair.origin == "review" and not claim.decided else pair.origin
        ids = pair.source_id, pair.target_id
        return Entry(claim.term, target, *ids, origin, usage.mentions, attested)

    def strength(claim: EntryCandidate) -> tuple[float, ...]:
        pair = claim.pair
        sureness = pair.confidence or -(pair.distance or 0)
        return support(claim), claim.prominence, pair.origin != "alias", sureness

    if decided := [claim for claim in rivals if claim.decided]:
        return entry(decided[-1], decided[-1].target)
    best = max(rivals, key=strength)
    ordinary = usage.case < 0 or (not usage.case and usage.mentions >= _ATTESTED)
    if ordinary and support(best) < _USUAL * usage.mentions:
        # Many languages write "Thai Baht" in lower case, and the aligner may link only "baht".
        parts = (n for text, n in counts.items() if any(f" {text} " in f" {k} " for k in best.target_keys))
        if " " in key and sum(parts) >= _USUAL * usage.mentions:
            return entry(best, best.target)
        return "left out as ordinary words"
    if counts and best.pair.origin != "review":
        ((usual, count),) = counts.most_common(1)
        if usual in best.target_keys:
            return entry(best, best.target_keys[usual])
        if count >= max(_ATTESTED, _USUAL * usage.mentions):
            return entry(best, spellings[usual])
    paired = {claim.pair.source_id for claim in rivals}
    candidates = (names[0].graph.entities[number] for number in names[0].candidates.get(key, ()))
    if not support(best) and any(e.degree > best.prominence and e.id not in paired for e in candidates):
        return "left out for a better known bearer that has no pair"
    return entry(best, best.target)


def count_renderings(key: str, claims: EntryCandidates) -> tuple[Counter[str], Mapping[str, str]]:
    """Count a term's translations by key, and say how each is spelt. Praze counts as Praha."""
    known = {k: name for claim in claims.by_term.get(key, ()) for k, name in claim.target_keys.items()}
    counts, spellings = Counter[str](), {}
    for rendering in claims.usage(key).renderings:
        found = claims.names[1].tokeniser.key(rendering.text)
        if found not in known:
            found = next((name for name in known if claims.inflections[1].is_form(found, name)), found)
        counts[found] += rendering.count
        spellings.setdefault(found, known.get(found, rendering.text))
    return counts, spellings
