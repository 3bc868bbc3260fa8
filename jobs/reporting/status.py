"""What a project holds, and what is out of date."""

from typing import Any

from ...glossary.decisions import current_reviews
from ...store.reviews import read_reviews
from ...store.runs import Run, current_run
from ...store.steps import step_counts
from ..pairing.results import accepted_pairs, is_stale
from ..runtime.workspace import Workspace
from ..training import models
from ..training.paraphrasing import PARAPHRASES


def summarise_run(workspace: Workspace, run: Run) -> dict[str, Any]:
    return {"run": run.id, "method": run.method, "pairs": len(accepted_pairs(workspace, run)), **run.summary}


def status(workspace: Workspace) -> dict[str, Any]:
    servers = workspace.services.status()  # Before Postgres is started to answer the rest.
    store = workspace.store
    run = current_run(store)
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
        "reviews": {"decisions": len(current_reviews(read_reviews(store)))},
        "pseudo_pairs": step_counts(store, "pseudo pairs"),
        "paraphrases": step_counts(store, PARAPHRASES),
        **{
            f"{model.engine}_{model.name}_model": {
                "steps": manifest.steps,
                "minutes": round(manifest.minutes, 1),
                "stale": models.is_stale(model, manifest),
            }
            for model, manifest in models.trained_models(workspace)
        },
    }
