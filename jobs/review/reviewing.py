"""Sending pairs out for review, and taking decisions back."""

from pathlib import Path

from ...core.errors import ExonymError
from ...core.progress import Step
from ...glossary.decisions import Review, current_reviews
from ...glossary.review_files import is_review_file, read_review_file, write_review_file
from ...glossary.review_queue import least_certain, random_sample, reviewer_note
from ...store.reviews import add_reviews, add_sample, read_reviews
from ..pairing.induction import require_run
from ..pairing.pipeline import publish
from ..pairing.results import all_pairs
from ..runtime.workspace import Workspace


def export_review(workspace: Workspace, path: Path, limit: int, sample: int | None) -> int:
    """Write the least certain pairs, or a random sample of the accepted ones, that nobody has decided."""
    if min(limit, 1 if sample is None else sample) < 1:
        raise ExonymError("The number of pairs to review must be at least 1.")
    workspace.inputs.refuse_overwrite(path)
    run = require_run(workspace)
    pairs = all_pairs(workspace, run, evidence=True)
    chosen = least_certain(pairs, limit) if sample is None else random_sample(pairs, sample)
    names = workspace.graphs.names()
    # A sample is judged blind: showing the confidence would sway the marks that are meant to check it.
    rows = [
        (
            Review("undecided", pair.source_id, pair.target_id, pair.source, pair.target),
            None if sample else pair.confidence,
            reviewer_note(pair, names, blind=bool(sample)),
        )
        for pair in chosen
    ]
    _refuse_to_lose_marks(workspace, path)
    written = write_review_file(path, rows)
    if sample:
        add_sample(workspace.servers.postgres(), run.id, chosen)
    return written


def export_decisions(workspace: Workspace, path: Path) -> int:
    workspace.inputs.refuse_overwrite(path)
    _refuse_to_lose_marks(workspace, path)
    return write_review_file(
        path, [(review, None, "") for review in current_reviews(read_reviews(workspace.servers.postgres()))]
    )


def take_review(workspace: Workspace, path: Path, encoding: str) -> dict[str, int]:
    """Store a file's new decisions, let them take effect at once, and count them."""
    store = workspace.servers.postgres()
    with workspace.progress.step(f"Read {path.name}") as step:
        known = set(current_reviews(read_reviews(store)))
        reviews = read_review_file(path, workspace.graphs.names(), encoding, step, known)
        if not reviews and not step.counts:
            raise ExonymError(f"{path} has no rows. Lines must end in LF or CRLF.")
        new = [review for review in reviews if review not in known]
        add_reviews(store, new)
        for review in new:
            step.count(review.decision if review.source_id else "terms")
        step.count("already known", len(reviews) - len(new))
    publish(workspace)
    return step.counts


def refuse_overwriting_review(workspace: Workspace, path: Path) -> None:
    """Refuse to let another kind of export replace a review file that is still being marked."""
    if path.is_file() and is_review_file(path):
        _refuse_to_lose_marks(workspace, path)


def _refuse_to_lose_marks(workspace: Workspace, path: Path) -> None:
    if not path.is_file():
        return
    stored = set(read_reviews(workspace.servers.postgres()))
    try:
        marks = read_review_file(path, workspace.graphs.names(), "utf-8", Step(""), stored)
    except ExonymError:
        marks = None
    if marks is None or not set(marks) <= stored:
        raise ExonymError(
            f"{path} may hold marks that are not stored. Run `exonym review` on it, or use a new name."
        )
