"""Earlier runs: listing, comparing, restoring and pruning them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ...core.errors import ExonymError
from ...core.pairs import Pair
from ...store import runs
from ...store.runs import Run
from ..runtime.workspace import Workspace
from .induction import restore_run
from .results import accepted_pairs, require_run
from .write_back import write_back

Row = dict[str, Any]


def list_runs(workspace: Workspace) -> list[Row]:
    current, sizes = runs.current_run(workspace.store), runs.count_accepted(workspace.store)
    return [
        {
            "run": run.id,
            "made": run.created_at.astimezone().isoformat(" ", "seconds"),
            "method": run.method,
            "pairs": sizes.get(run.id, 0),
            "precision_asked": run.summary.get("precision_asked"),
            "current": run == current,
        }
        for run in runs.read_runs(workspace.store)
    ]


def compare_runs(workspace: Workspace, earlier: int, later: int | None) -> list[Row]:
    both = _find(workspace, earlier), require_run(workspace) if later is None else _find(workspace, later)
    return list(differences(*(accepted_pairs(workspace, run) for run in both)))


def differences(before: Iterable[Pair], after: Iterable[Pair]) -> Iterator[Row]:
    """Yield each source entity that has gained its first partner, has other ones, or has lost its last."""
    partners: defaultdict[str, tuple[list[Pair], list[Pair]]] = defaultdict(lambda: ([], []))
    for side, pairs in enumerate((before, after)):
        for pair in pairs:
            partners[pair.source_id][side].append(pair)
    for source, (old, new) in sorted(partners.items()):
        if {pair.target_id for pair in old} != {pair.target_id for pair in new}:
            yield {
                "change": "changed" if old and new else "added" if new else "withdrawn",
                "source": (new or old)[0].source,
                "before": _names(old),
                "after": _names(new),
                "source_id": source,
            }


def restore(workspace: Workspace, number: int) -> Run:
    workspace.lock()
    run = _find(workspace, number)
    _ = workspace.graph_database  # Databases that do not match are refused first.
    restore_run(workspace, run)
    write_back(workspace)
    return run


def prune(workspace: Workspace, keep: int) -> list[int]:
    if keep < 0:
        raise ExonymError(f"The number of runs to keep must be at least 0, not {keep}.")
    workspace.lock()
    return runs.prune_runs(workspace.store, keep)


def _find(workspace: Workspace, number: int) -> Run:
    for run in runs.read_runs(workspace.store):
        if run.id == number:
            return run
    raise ExonymError(f"There is no run {number}. `exonym runs` lists those that are kept.")


def _names(pairs: Sequence[Pair]) -> list[str]:
    return [pair.target or pair.target_id for pair in pairs]
