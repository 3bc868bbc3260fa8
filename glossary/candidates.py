"""The entity pairs that could give each source term its entry, with the term's corpus statistics."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from ..core.evidence import Usage, Usages
from ..core.languages import base_language
from ..core.pairs import Pair
from ..core.progress import Step
from ..corpus.casing import capitals
from ..corpus.endings import FEW_ENDINGS, NOUNS
from ..corpus.inflection import Inflection, learn_inflection
from ..corpus.names import Names
from ..corpus.tokens import Tokeniser
from .case_variants import name_key, variant_key
from .decisions import only_accepted


@dataclass(frozen=True, slots=True)
class EntryCandidate:
    """One entity pair's translation of a source term."""

    term: str
    pair: Pair
    target: str
    target_keys: Mapping[str, str]
    """Every name of the pair's target, by its key."""
    prominence: int
    """The degree of the source entity."""
    decided: bool
    """Whether a person settled this very term, and not just one of its meanings or another name."""


@dataclass(frozen=True)
class EntryCandidates:
    """All that is needed to choose the glossary's entries."""

    by_term: Mapping[str, Sequence[EntryCandidate]]
    """The candidates for each source term, by the term's key."""
    names: Names
    usages: Mapping[str, Usage]
    """How the corpus uses each source name, by its key."""
    inflections: tuple[Inflection, Inflection]
    target_usages: Mapping[str, Usage]

    def usage(self, key: str) -> Usage:
        return self.usages.get(name_key(key)) or Usage(key, 0, 0, ())


def gather_candidates(pairs: Iterable[Pair], names: Names, usages: Usages, step: Step) -> EntryCandidates:
    source_names, target_names = names
    source_usages, target_usages = usages
    by_term: defaultdict[str, list[EntryCandidate]] = defaultdict(list)
    for pair in pairs:
        if not (pair.source and pair.target):
            step.count("pairs without a name")
        elif pair.origin == "graph" and pair.source_id == pair.target_id and pair.source == pair.target:
            step.count("left out as one IRI with one name, such as a class")
        else:
            for candidate in _candidates_of(pair, names):
                by_term[source_names.tokeniser.key(candidate.term)].append(candidate)
    by_term.update({key: _defer_to_prominent(candidates) for key, candidates in by_term.items()})
    by_term.update(_case_variants(by_term))
    keys = [
        (key, target)
        for key, candidates in by_term.items()
        for each in candidates
        for target in each.target_keys
    ]
    # Beyond the known plurals, a corpus would teach such a language only derived words, as "elven" is.
    has_few_endings = base_language(source_names.tokeniser.language) in FEW_ENDINGS & NOUNS.keys()
    inflections = (
        Inflection() if has_few_endings else _inflection(keys, target_usages, source_names.tokeniser),
        _inflection([(target, key) for key, target in keys], source_usages, target_names.tokeniser),
    )
    return EntryCandidates(dict(by_term), names, source_usages, inflections, target_usages)


def _candidates_of(pair: Pair, names: Names) -> list[EntryCandidate]:
    source_names, target_names = names
    source = source_names.graph.find(pair.source_id)
    target = target_names.graph.find(pair.target_id)
    reviewed = pair.origin == "review"
    # A person's own wording stands as written; a title loses its disambiguator.
    rendering = pair.target if reviewed and pair.target != target.name else target_names.term(pair.target)
    own = pair.source if reviewed and pair.source != source.name else source_names.term(pair.source)
    keys = {target_names.tokeniser.key(name): name for name in (*target.names, rendering)}
    # How a person translates an alias, such as an abbreviation, says nothing of the entity's other names.
    usual = target_names.term(target.name) if own in source.aliases and target.name else rendering
    return [
        EntryCandidate(
            term, pair, rendering if term == own else usual, keys, source.degree, reviewed and term == own
        )
        for term in dict.fromkeys((own, source_names.term(source.name) or own, *source.aliases))
    ]


def _defer_to_prominent(candidates: Sequence[EntryCandidate]) -> list[EntryCandidate]:
    """Treat an accepted pair as undecided for a term that a better connected entity shares.

    Accepting the pair of Paris (mythology) does not make it the translation of every "Paris".
    """
    max_prominence = max(candidate.prominence for candidate in candidates)
    return [
        replace(candidate, decided=False)
        if candidate.prominence < max_prominence and only_accepted(candidate.pair)
        else candidate
        for candidate in candidates
    ]


def _case_variants(by_term: Mapping[str, Sequence[EntryCandidate]]) -> dict[str, list[EntryCandidate]]:
    """Give a key of its own to each decided term that a later one, in another case, would hide."""
    variants = {}
    for key, candidates in by_term.items():
        decided = [candidate for candidate in candidates if candidate.decided]
        for candidate in decided[:-1]:
            if capitals(candidate.term) != capitals(decided[-1].term):
                variants[variant_key(key, candidate.term)] = [candidate]
    return variants


def _inflection(
    partners: Iterable[tuple[str, str]], usages: Mapping[str, Usage], tokeniser: Tokeniser
) -> Inflection:
    """Learn a language's endings by comparing each name with the corpus's translations of its partner."""
    spellings: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for name, partner in set(partners):
        for rendering in usages[partner].renderings if partner in usages and tokeniser.joiner else ():
            spellings[name][tokeniser.key(rendering.text)] += rendering.count
    return learn_inflection(spellings)
