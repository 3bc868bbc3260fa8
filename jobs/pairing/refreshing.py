"""`exonym refresh`: following the inputs as they change, all at once or not at all."""

from collections import Counter
from dataclasses import asdict
from functools import partial
from typing import Any

from ...core.errors import ExonymError
from ...core.fingerprints import fingerprint
from ...store.runs import Run, current_run, prune_runs
from ..ingest.loading import Sizes, confirm_graphs, input_sizes, load
from ..runtime.identity import graph_version, write_stamped
from ..runtime.workspace import Workspace
from .history import differences
from .induction import accepted_sizes, analyse_inputs, renew_run, require_graphs
from .results import accepted_pairs
from .write_back import write_back


def refresh(workspace: Workspace) -> dict[str, Any]:
    require_graphs(workspace)
    workspace.services.warm_neo4j()
    workspace.lock()
    store, config, changes = workspace.store, workspace.config, Counter[str]()
    old = write_back(workspace)  # After a crash, Neo4j catches up even if this refresh is refused.
    position = graph_version(workspace.graph_database)
    # One transaction, so that readers never see new names with old pairs, and a refusal stores nothing.
    with store.transaction():
        before = current_run(store)
        guard = partial(_refuse_loss, config.refresh.most_lost, before)
        sizes = accepted_sizes(workspace, before)
        load(workspace, guard)
        guard(sizes, input_sizes(workspace))
        run = renew_run(workspace, analyse_inputs(workspace), config.induction, warm=True)
        renewed = not before or run.id != before.id
        new = accepted_pairs(workspace, run) if renewed else old
        changes.update(row["change"] for row in (differences(old, new) if renewed else ()))
        # Other settings are meant to give other pairs.
        if before and fingerprint(before.settings) == fingerprint(asdict(config.induction)):
            paired = len({pair.source_id for pair in old})
            guard({"pairs": paired}, {"pairs": paired - changes["withdrawn"] - changes["changed"]})
    if renewed or graph_version(workspace.graph_database) != position:
        write_back(workspace)
    confirm_graphs(workspace)
    return {
        "run": run.id,
        "previous_run": before and before.id,
        "pairs": len(new),
        **{change: changes[change] for change in ("added", "changed", "withdrawn")},
        "pruned_runs": prune_runs(store, config.refresh.keep_runs) if config.refresh.keep_runs else [],
    }


def reconcile(workspace: Workspace) -> None:
    workspace.lock()
    write_stamped(workspace.store, workspace.unchecked_graph_database())
    load(workspace)
    write_back(workspace)


def _refuse_loss(most: float, current: Run | None, before: Sizes, after: Sizes) -> None:
    for what, size in before.items() if current else ():
        if (lost := size - after.get(what, 0)) > most * size:
            raise ExonymError(
                f"This refresh would lose {lost:,} of the {size:,} {what} ({lost / size:.0%}), and "
                f"`most_lost` allows {most:.0%}, so the current run stays. Check for a truncated file or a "
                "wrong edit. If the loss is meant, run `exonym induce`."
            )
