"""The current run as users see it: with their reviews applied."""

from collections.abc import Sequence

from ...core.errors import ExonymError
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
from ...store.runs import Run, current_run, read_pairs
from ...store.steps import step_fingerprint
from ..ingest.loading import conventions
from ..runtime.workspace import Workspace

CYPHER_EDIT = "cypher edit"


def files_and_edits(workspace: Workspace, files: str) -> str:
    """Add to a fingerprint of files the last write made through `exonym cypher`."""
    return fingerprint(files, step_fingerprint(workspace.store, CYPHER_EDIT))


def is_stale(workspace: Workspace, run: Run) -> bool:
    try:
        return run.provenance.files != files_and_edits(workspace, workspace.induction_files)
    except ExonymError:  # A file has gone, which does not stop anyone reading the results.
        return True


def require_run(workspace: Workspace) -> Run:
    """Return the current run as it is, with a warning if it is out of date."""
    run = current_run(workspace.store)
    if run is None:
        raise ExonymError("No pairs have been induced yet. Run `exonym induce` first.")
    if is_stale(workspace, run):
        workspace.progress.warn(
            f"The inputs have changed since run {run.id}. `exonym refresh` brings it up to date."
        )
    return run


def current_verdicts(workspace: Workspace) -> ReviewedPairs:
    reviews = current_reviews(read_reviews(workspace.store))
    return resolve_reviews(reviews, workspace.names) if reviews else ReviewedPairs()


def all_pairs(workspace: Workspace, run: Run, evidence: bool = False) -> list[Pair]:
    """Return the accepted pairs and those that fell short."""
    return apply_reviews(read_pairs(workspace.store, run.id, evidence), current_verdicts(workspace))


def accepted_pairs(workspace: Workspace, run: Run) -> list[Pair]:
    return [pair for pair in all_pairs(workspace, run) if pair.accepted]


def pairs_fingerprint(pairs: Sequence[Pair]) -> str:
    return fingerprint([(pair.source_id, pair.target_id, pair.source, pair.target) for pair in pairs])


def claims_of(workspace: Workspace, pairs: Sequence[Pair], step: Step) -> EntryCandidates:
    source, target = (read_usages(workspace.store, language) for language in workspace.languages)
    return gather_candidates(pairs, workspace.names, (source, target), step)


def glossary(workspace: Workspace, pairs: Sequence[Pair], step: Step) -> list[Entry]:
    return build_glossary(claims_of(workspace, pairs, step), step)


def lexicon(workspace: Workspace, pairs: Sequence[Pair]) -> Lexicon:
    with workspace.progress.step("Build the glossary") as step:
        neighbours = read_neighbours(workspace.store, workspace.languages[0])
        built = build_lexicon(claims_of(workspace, pairs, step), neighbours, conventions(workspace)[1])
        step.count("terms", translated_terms(built))
    return built
