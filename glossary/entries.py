"""From pairs of entities to a glossary: one translation for each source term.

A right pair can still be a wrong translation. Its name may mostly be an ordinary word, or belong to a
better known entity, and the corpus may render it more briefly than the graph does.
"""

from dataclasses import dataclass

from ..core.pairs import Origin
from ..core.progress import Step
from .candidates import EntryCandidate, EntryCandidates
from .renderings import count_renderings

MIN_ATTESTED = 3  # Fewer aligned mentions than this may all be the aligner's mistakes.
_MIN_USUAL_SHARE = 1 / 3  # The share of a name's mentions that makes a rendering the usual one.


@dataclass(frozen=True, slots=True)
class Entry:
    """A row of an exported glossary."""

    source: str
    target: str
    source_id: str
    target_id: str
    origin: Origin
    mentions: int
    """How often the training corpus has the source term."""
    attested: int
    """How often the training corpus translates the source term as `target`."""


def build_glossary(gathered: EntryCandidates, step: Step) -> list[Entry]:
    entries = []
    for key in sorted(gathered.by_term):
        outcome = choose_entry(key, gathered)
        if isinstance(outcome, Entry):
            entries.append(outcome)
        else:
            step.count(outcome)
    step.count("entries", len(entries))
    return entries


def choose_entry(key: str, gathered: EntryCandidates) -> Entry | str:
    """Return a term's entry, or why it gets none."""
    candidates = gathered.by_term[key]
    source_names, target_names = gathered.names
    usage = gathered.usage(key)
    counts, spellings = count_renderings(key, gathered)

    def support(candidate: EntryCandidate) -> int:
        return sum(counts[target] for target in candidate.target_keys)

    def entry(candidate: EntryCandidate, target: str) -> Entry:
        pair = candidate.pair
        attested = counts[target_names.tokeniser.key(target)]
        origin = "alias" if pair.origin == "review" and not candidate.decided else pair.origin
        ids = pair.source_id, pair.target_id
        return Entry(candidate.term, target, *ids, origin, usage.mentions, attested)

    def strength(candidate: EntryCandidate) -> tuple[float, ...]:
        pair = candidate.pair
        certainty = pair.confidence or -(pair.distance or 0)
        return support(candidate), candidate.prominence, pair.origin != "alias", certainty

    if decided := [candidate for candidate in candidates if candidate.decided]:
        return entry(decided[-1], decided[-1].target)
    best = max(candidates, key=strength)
    ordinary = usage.case < 0 or (not usage.case and usage.mentions >= MIN_ATTESTED)
    if ordinary and support(best) < _MIN_USUAL_SHARE * usage.mentions:
        # Many languages write "Thai Baht" in lower case, and the aligner may link only "baht".
        parts = (n for text, n in counts.items() if any(f" {text} " in f" {k} " for k in best.target_keys))
        if " " in key and sum(parts) >= _MIN_USUAL_SHARE * usage.mentions:
            return entry(best, best.target)
        return "left out as ordinary words"
    if counts and best.pair.origin != "review":
        ((usual, count),) = counts.most_common(1)
        if usual in best.target_keys:
            return entry(best, best.target_keys[usual])
        if count >= max(MIN_ATTESTED, _MIN_USUAL_SHARE * usage.mentions):
            return entry(best, spellings[usual])
    paired = {candidate.pair.source_id for candidate in candidates}
    entities = (source_names.graph.entities[number] for number in source_names.candidates.get(key, ()))
    if not support(best) and any(e.degree > best.prominence and e.id not in paired for e in entities):
        return "left out for a better known bearer that has no pair"
    return entry(best, best.target)
