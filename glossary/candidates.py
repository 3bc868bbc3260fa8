"""The pairs that lay claim to each source term, with what the corpus says about it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from ..core.evidence import Usage, Usages
from ..core.pairs import Pair
from ..core.progress import Step
from ..corpus.inflection import Inflection, learn_inflection
from ..corpus.names import Names
from ..corpus.tokens import Tokeniser
from .decisions import only_accepted


@dataclass(frozen=True, slots=True)
class EntryCandidate:
    term: str
    pair: Pair
    target: str
    target_keys: Mapping[str, str]
    """Every name of the pair's target, by its key."""
    prominence: int
    decided: bool
    """Whether a person settled this very term, and not just one of its meanings or another name."""


@dataclass(frozen=True)
class EntryCandidates:
    by_term: Mapping[str, Sequence[EntryCandidate]]
    """By the term's key."""
    names: Names
    usages: Mapping[str, Usage]
    """Of the source names."""
    inflections: tuple[Inflection, Inflection]

    def usage(self, key: str) -> Usage:
        return self.usages.get(key) or Usage(key, 0, 0, ())


def gather_candidates(pairs: Iterable[Pair], names: Names, usages: Usages, step: Step) -> EntryCandidates:
    claims: defaultdict[str, list[EntryCandidate]] = defaultdict(list)
    for pair in pairs:
        if not (pair.source and pair.target):
            step.count("pairs without a name")
        elif pair.origin == "graph" and pair.source_id == pair.target_id and pair.source == pair.target:
            step.count("left out as one IRI with one name, such as a class")
        else:
            for claim in _claims(pair, names):
                claims[names[0].tokeniser.key(claim.term)].append(claim)
    claims.update({key: _yield_to_better_known(rivals) for key, rivals in claims.items()})
    keys = [(key, target) for key, rivals in claims.items() for c in rivals for target in c.target_keys]
    inflections = (
        _inflection(keys, usages[1], names[0].tokeniser),
        _inflection([(target, key) for key, target in keys], usages[0], names[1].tokeniser),
    )
    return EntryCandidates(dict(claims), names, usages[0], inflections)


def _claims(pair: Pair, names: Names) -> list[EntryCandidate]:
    source, target = names[0].graph.find(pair.source_id), names[1].graph.find(pair.target_id)
    reviewed = pair.origin == "review"
    # A person's own wording stands as written; a title loses its disambiguator.
    rendering = pair.target if reviewed and pair.target != target.name else names[1].term(pair.target)
    own = pair.source if reviewed and pair.source != source.name else names[0].term(pair.source)
    keys = {names[1].tokeniser.key(name): name for name in (*target.names, rendering)}
    # How a person translates an alias, such as an abbreviation, says nothing of the entity's other names.
    usual = names[1].term(target.name) if own in source.aliases and target.name else rendering
    return [
        EntryCandidate(
            term, pair, rendering if term == own else usual, keys, source.degree, reviewed and term == own
        )
        for term in dict.fromkeys((own, names[0].term(source.name) or own, *source.aliases))
    ]


def _yield_to_better_known(rivals: Sequence[EntryCandidate]) -> list[EntryCandidate]:
    """Accepting the pair of Paris (mythology) does not make it the translation of every "Paris"."""
    most = max(claim.prominence for claim in rivals)
    return [
        replace(claim, decided=False) if claim.prominence < most and only_accepted(claim.pair) else claim
        for claim in rivals
    ]


def _inflection(
    partners: Iterable[tuple[str, str]], usages: Mapping[str, Usage], tokeniser: Tokeniser
) -> Inflection:
    """Compare each name with what the corpus writes where the other side has the name's partner."""
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for name, partner in set(partners):
        for rendering in usages[partner].renderings if partner in usages and tokeniser.joiner else ():
            spellings[name][tokeniser.key(rendering.text)] += rendering.count
    return learn_inflection(spellings)
