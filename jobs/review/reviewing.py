"""Sending pairs out for review, and taking decisions back."""

import random
from collections.abc import Sequence
from pathlib import Path

from ...core.errors import ExonymError
from ...core.pairs import Pair
from ...core.progress import Step
from ...glossary.decisions import Review, current_reviews
from ...glossary.review_files import is_review_file, read_review_file, write_review_file
from ...store.reviews import add_reviews, add_sample, read_reviews
from ...store.runs import current_run
from ..pairing.results import all_pairs, require_run
from ..pairing.write_back import write_back
from ..runtime.workspace import Workspace


def export_review(workspace: Workspace, path: Path, limit: int, sample: int | None) -> int:
    """Write the least certain pairs, or a random sample of the accepted ones, that nobody has decided."""
    if min(limit, 1 if sample is None else sample) < 1:
        raise ExonymError("The number of pairs to review must be at least 1.")
    workspace.spare_inputs(path)
    run = require_run(workspace)
    pairs = [pair for pair in all_pairs(workspace, run, evidence=True) if pair.origin != "review"]
    if sample is None:
        chosen = sorted(pairs, key=_certainty)[:limit]
    else:
        accepted = [pair for pair in pairs if pair.accepted and pair.origin not in ("file", "graph")]
        chosen = random.sample(accepted, min(sample, len(accepted)))
    # A sample is judged blind: showing the confidence would sway the marks that are meant to check it.
    rows = [
        (
            Review("undecided", pair.source_id, pair.target_id, pair.source, pair.target),
            None if sample else pair.confidence,
            _note(workspace, pair, blind=bool(sample)),
        )
        for pair in chosen
    ]
    _refuse_to_lose_marks(workspace, path)
    written = write_review_file(path, rows)
    if sample:
        add_sample(workspace.store, run.id, chosen)
    return written


def export_decisions(workspace: Workspace, path: Path) -> int:
    workspace.spare_inputs(path)
    _refuse_to_lose_marks(workspace, path)
    return write_review_file(
        path, [(review, None, "") for review in current_reviews(read_reviews(workspace.store))]
    )


def take_review(workspace: Workspace, path: Path, encoding: str) -> dict[str, int]:
    store = workspace.store
    with workspace.progress.step(f"Read {path.name}") as step:
        known = set(current_reviews(read_reviews(store)))
        reviews = read_review_file(path, workspace.names, encoding, step, known)
        if not reviews and not step.counts:
            raise ExonymError(f"{path} has no rows. Lines must end in LF or CRLF.")
        new = [review for review in reviews if review not in known]
        add_reviews(store, new)
        for review in new:
            step.count(review.decision if review.source_id else "terms")
        step.count("already known", len(reviews) - len(new))
    if current_run(store):
        write_back(workspace)
    return step.counts


def spare_review_file(workspace: Workspace, path: Path) -> None:
    """Refuse to let another kind of export replace a review file that is still being marked."""
    if path.is_file() and is_review_file(path):
        _refuse_to_lose_marks(workspace, path)


def _certainty(pair: Pair) -> float:
    return abs(pair.confidence - 0.5) if pair.confidence is not None else -(pair.distance or 0)


def _note(workspace: Workspace, pair: Pair, blind: bool) -> str:
    """Tell the reviewer which entities these are."""
    source, target = (index.graph for index in workspace.names)
    ends = source.find(pair.source_id), target.find(pair.target_id)
    parts = (
        [f"{ends[0].title} = {ends[1].title}?"] if any(end.qualifier or not end.name for end in ends) else []
    )
    neighbours: Sequence[Sequence[str]] = pair.evidence.get("neighbours", ())
    if linked := [entity.title for s, _ in neighbours if (entity := source.find(s)).name]:
        parts.append(f"Linked to {'; '.join(linked[:3])}.")
    if not blind:
        parts.append("In use." if pair.accepted else "Not in use unless you accept it.")
    return " ".join(parts)


def _refuse_to_lose_marks(workspace: Workspace, path: Path) -> None:
    if not path.is_file():
        return
    stored = set(read_reviews(workspace.store))
    try:
        marks = read_review_file(path, workspace.names, "utf-8", Step(""), stored)
    except ExonymError:
        marks = None
    if marks is None or not set(marks) <= stored:
        raise ExonymError(
            f"{path} may hold marks that are not stored. Run `exonym review` on it, or use a new name."
        )
