"""What a project holds, and what is out of date."""

from typing import Any

from ..store.reviews import read_reviews
from ..store.runs import Run, current_run
from ..store.steps import step_counts
from .models import model_is_stale, model_name, trained
from .results import accepted_pairs, is_stale
from .workspace import Workspace


def summarise_run(workspace: Workspace, run: Run) -> dict[str, Any]:
    return {"run": run.id, "method": run.method, "pairs": len(accepted_pairs(workspace, run)), **run.summary}


def status(workspace: Workspace) -> dict[str, Any]:
    servers = workspace.services.status()  # Before Postgres is started to answer the rest.
    store = workspace.store
    run = current_run(store)
    manifests = {baseline: trained(workspace, baseline) for baseline in (False, True)}
    return {
        "project": {
            "id": workspace.config.id,
            "languages": list(workspace.languages),
            "schema": store.schema,
        },
        "servers": servers,
        "graphs": step_counts(store, "graphs"),
        "corpus": step_counts(store, "corpus") | step_counts(store, "analysis"),
        "run": run and summarise_run(workspace, run) | {"stale": is_stale(workspace, run)},
        "reviews": {"decisions": len(read_reviews(store))},
        "pseudo_pairs": step_counts(store, "pseudo pairs"),
        **{
            f"{model_name(baseline)}_model": manifest
            and {
                "steps": manifest.steps,
                "minutes": round(manifest.minutes, 1),
                "stale": model_is_stale(workspace, manifest, baseline),
            }
            for baseline, manifest in manifests.items()
        },
    }
