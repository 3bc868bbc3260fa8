"""The accepted pairs' digest on disk, by which a model is known to be stale without starting a server."""

from collections.abc import Sequence
from pathlib import Path

from ...core.fingerprints import fingerprint
from ...core.pairs import Pair
from ...formats.lines import write_lines
from ...store.runs import Run
from ..runtime.inputs import Inputs
from .results import pairs_fingerprint


def pairs_digest(run: Run, pairs: Sequence[Pair]) -> str:
    """Return a fingerprint that changes with the run, its accepted pairs and the reviews among them."""
    reviewed = [(pair.source, pair.evidence) for pair in pairs if pair.origin == "review"]
    return fingerprint(run.id, pairs_fingerprint(pairs), reviewed)


def publish_digest(inputs: Inputs, digest: str) -> None:
    """Only `WriteBack` calls this, under its lock, so an older digest never replaces a newer one."""
    write_lines(_path(inputs), [digest])


def published_digest(inputs: Inputs) -> str | None:
    return _path(inputs).read_text("utf-8").strip() if _path(inputs).exists() else None


def published_fingerprint(inputs: Inputs) -> str:
    """Return the fingerprint of the digest's file, which is what a model's manifest records."""
    return fingerprint([_path(inputs)] if _path(inputs).exists() else [])


def _path(inputs: Inputs) -> Path:
    return inputs.state / "pairs.digest"
