"""A run as users see it: its pairs with their reviews applied, and the glossary that those give."""

from collections.abc import Sequence

from ...core.fingerprints import fingerprint
from ...core.pairs import Pair
from ...core.progress import Step
from ...glossary.candidates import EntryCandidates, gather_candidates
from ...glossary.decisions import ReviewedPairs, apply_reviews, current_reviews, resolve_reviews
from ...glossary.entries import Entry, build_glossary
from ...glossary.lexicon import Lexicon, build_lexicon, translated_terms
from ...store.entities import read_neighbours
from ...store.evidence import read_usages
from ...store.reviews import read_reviews
from ...store.runs import Run, read_pairs
from ..ingest.corpus import conventions
from ..runtime.workspace import Workspace


def reviewed_pairs(workspace: Workspace) -> ReviewedPairs:
    """Return the pairs that people have approved and rejected."""
    reviews = current_reviews(read_reviews(workspace.servers.postgres()))
    return resolve_reviews(reviews, workspace.graphs.names()) if reviews else ReviewedPairs()


def all_pairs(workspace: Workspace, run: Run, evidence: bool = False) -> list[Pair]:
    """Return the accepted pairs and those that fell short."""
    stored = read_pairs(workspace.servers.postgres(), run.id, evidence)
    return apply_reviews(stored, reviewed_pairs(workspace))


def accepted_pairs(workspace: Workspace, run: Run) -> list[Pair]:
    return [pair for pair in all_pairs(workspace, run) if pair.accepted]


def pairs_fingerprint(pairs: Sequence[Pair]) -> str:
    return fingerprint([(pair.source_id, pair.target_id, pair.source, pair.target) for pair in pairs])


def entry_candidates(workspace: Workspace, pairs: Sequence[Pair], step: Step) -> EntryCandidates:
    source, target = (read_usages(workspace.servers.postgres(), code) for code in workspace.languages)
    return gather_candidates(pairs, workspace.graphs.names(), (source, target), step)


def glossary_entries(workspace: Workspace, pairs: Sequence[Pair], step: Step) -> list[Entry]:
    """Return one translation for each term, as `export glossary` writes them."""
    return build_glossary(entry_candidates(workspace, pairs, step), step)


def lexicon_of(workspace: Workspace, pairs: Sequence[Pair]) -> Lexicon:
    """Return the glossary as a translator uses it, with every sense of each term."""
    with workspace.progress.step("Build the glossary") as step:
        neighbours = read_neighbours(workspace.servers.postgres(), workspace.languages[0])
        _, target_convention = conventions(workspace)
        built = build_lexicon(entry_candidates(workspace, pairs, step), neighbours, target_convention)
        step.count("terms", translated_terms(built))
    return built
