"""The glossary as a translator needs it: every source name, with all that it may mean."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from ..core.graphs import Entity
from ..corpus.convention import Convention
from ..corpus.inflection import Inflection
from ..corpus.tokens import Tokeniser
from .candidates import EntryCandidate, EntryCandidates
from .entries import Entry, choose_entry, count_renderings

# A title that needs a disambiguator, or must be cut at a comma, is not what its name usually means.
_SECONDARY = 0.25


@dataclass(frozen=True, slots=True)
class Sense:
    source_id: str = ""
    target: str = ""
    """Empty if the entity has no pair. It may still be what a mention means."""
    target_id: str = ""
    origin: str = ""
    confidence: float = 1.0
    prominence: float = 1.0
    attested: int = 0
    """How often the training corpus translates the term so."""
    cues: tuple[str, ...] = ()
    """The keys of the entity's neighbours and disambiguator, which tend to be in sentences about it."""


@dataclass(frozen=True, slots=True)
class Term:
    text: str
    senses: tuple[Sense, ...]
    mentions: int = 0
    case: float = 0.0
    """Both are as in `Usage`."""
    decided: bool = False
    """Whether a person chose its one sense."""


@dataclass(frozen=True)
class Lexicon:
    languages: tuple[str, str]
    convention: Convention
    """Of the target side."""
    terms: dict[str, Term] = field(default_factory=dict)
    """By key."""
    inflections: tuple[Inflection, Inflection] = (Inflection(), Inflection())

    def with_terms(self, terms: Sequence[tuple[str, str]]) -> "Lexicon":
        """Put a user's own sources and targets in place of whatever the graphs say about them."""
        key, added = Tokeniser(self.languages[0]).key, {}
        for source, target in terms:
            known = self.terms.get(key(source), Term(source, ()))
            sense = Sense(target=target, origin="user")
            added[key(source)] = replace(known, text=source, senses=(sense,), decided=True)
        return replace(self, terms=self.terms | added)


def build_lexicon(
    claims: EntryCandidates, neighbours: Mapping[str, Sequence[str]], convention: Convention
) -> Lexicon:
    """`neighbours` gives the names around each source entity."""
    index = claims.names[0]
    key_of = cache(lambda name: index.tokeniser.key(index.term(name)))
    candidates: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for entity in sorted(index.graph.entities, key=lambda entity: entity.id):
        for text in map(index.term, entity.names):
            candidates[key_of(text)][entity.id] = text
    for key, rivals in claims.by_term.items():
        candidates[key] |= {claim.pair.source_id: claim.term for claim in rivals}

    def describe(entity: Entity) -> Sense:
        cues = {key_of(name) for name in neighbours.get(entity.id, ())}
        cues = {cue for cue in cues if claims.usage(cue).case >= 0} | {key_of(entity.qualifier)}
        secondary = entity.qualifier or index.term(entity.name) != entity.name
        prominence = (entity.degree + 1) * (_SECONDARY if secondary else 1)
        return Sense(entity.id, prominence=prominence, cues=tuple(sorted(cues - {""})))

    terms = {
        key: _term(key, next(iter(texts.values())), [describe(index.graph.find(i)) for i in texts], claims)
        for key, texts in candidates.items()
        if any(map(str.isalnum, key))
    }
    languages = index.graph.language, claims.names[1].graph.language
    return Lexicon(languages, convention, terms, claims.inflections)


def translated_terms(lexicon: Lexicon) -> int:
    return sum(any(sense.target for sense in term.senses) for term in lexicon.terms.values())


def _term(key: str, text: str, candidates: Sequence[Sense], claims: EntryCandidates) -> Term:
    usage, rivals = claims.usage(key), claims.by_term.get(key, ())
    counts, _ = count_renderings(key, claims)
    outcome = choose_entry(key, claims) if rivals else None
    entry = outcome if isinstance(outcome, Entry) else None

    def paired(sense: Sense, claim: EntryCandidate) -> Sense:
        pair = claim.pair
        chosen = (
            entry
            if entry and (entry.source_id, entry.target_id) == (pair.source_id, pair.target_id)
            else None
        )
        target = chosen.target if chosen else claim.target
        return replace(
            sense,
            target=target,
            target_id=pair.target_id,
            origin=pair.origin,
            confidence=1.0 if pair.confidence is None else round(pair.confidence, 4),
            attested=counts[claims.names[1].tokeniser.key(target)],
        )

    decided = [claim for claim in rivals if claim.decided][-1:]
    senses = []
    for sense in candidates:
        own = [claim for claim in decided or rivals if claim.pair.source_id == sense.source_id]
        senses += [paired(sense, claim) for claim in own] or ([] if decided else [sense])
    text = entry.source if entry else text
    return Term(text, tuple(senses), usage.mentions, round(usage.case, 3), bool(decided))
