"""Scoring the project's models, and reporting on them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...core.errors import ExonymError
from ...core.manifest import Manifest
from ...evaluation.analyses import Comparison, Row
from ...evaluation.trials import Trial
from ...store.sentences import count_sentences
from ..pairing.results import accepted_pairs, require_run
from ..runtime.workspace import Workspace
from ..training.models import Model, require_model, trained_models
from .pair_scoring import score_pairs, score_reviewed_sample
from .test_sets import coverage_of, induced_names, mark_unseen, read_benchmarks, translate_benchmarks

if TYPE_CHECKING:
    from ...evaluation.report import Sweep


def evaluate(workspace: Workspace, names: Sequence[Path], links: Path | None) -> list[Row]:
    if len(names) not in (0, 3):
        raise ExonymError("`names` is three files: the source, the references and the names.")
    if names and not trained_models(workspace):
        require_model(Model.of(workspace, None, baseline=False))
    if links:
        return [score_pairs(workspace, links), *(_compare(workspace, names).scores() if names else [])]
    if rows := _compare(workspace, names).scores() + score_reviewed_sample(workspace):
        return rows
    raise ExonymError(
        "There is nothing to score yet. Train a model, give gold links with --links, "
        "or mark a sample from `exonym export review --sample N`."
    )


def score_and_report(workspace: Workspace) -> list[Row]:
    compared, facts = _compare(workspace, (), analyse=True), {}
    if workspace.config.has_graphs:
        pairs = accepted_pairs(workspace, require_run(workspace))
        induced, facts = induced_names(workspace, compared.benchmarks, pairs), {"accepted pairs": len(pairs)}
        trials = [replace(trial, induced=induced) if trial.baseline else trial for trial in compared.trials]
        compared = replace(compared, trials=trials)
    return report(workspace, "report.html", compared, facts)


def report(
    workspace: Workspace,
    file: str,
    compared: Comparison,
    facts: Mapping[str, Any],
    sweeps: Sequence["Sweep"] = (),
) -> list[Row]:
    """Write a report into the project's folder, and return its scores and what its tables could reach."""
    with workspace.progress.step(f"Write {workspace.folder / file}"):
        from ...evaluation.report import write_report  # Imports matplotlib.

        sizes = {
            f"{index.graph.language} entities": len(index.graph) for index in workspace.names if index.graph
        }
        facts = {"training pairs": count_sentences(workspace.store).get("train", 0), **sizes, **facts}
        title = f"{workspace.folder.resolve().name}: {' → '.join(workspace.languages)}"
        if sizes:
            compared = replace(compared, benchmarks=mark_unseen(workspace, compared.benchmarks))
        scores = compared.scores()
        write_report(workspace.folder / file, title, facts, compared, scores, sweeps)
    return scores + compared.coverage()


def _compare(workspace: Workspace, names: Sequence[Path], analyse: bool = False) -> Comparison:
    models = trained_models(workspace)
    benchmarks = read_benchmarks(workspace, names) if models else []

    def system(model: Model) -> str:
        return (
            model.name if model.engine == workspace.config.training.engine else f"{model.engine} {model.name}"
        )

    folders = [require_model(model) for model, _ in models]  # Glossaries of one moment, before any slow work.
    trials = [
        Trial(
            system(model),
            manifest.steps,
            translate_benchmarks(workspace, folder, f"the {system(model)} model", benchmarks),
            None if model.baseline else system(replace(model, baseline=True)),
            coverage=coverage_of(workspace, folder, f"the {system(model)} model", benchmarks)
            if analyse and model.engine == "phrase"
            else {},
        )
        for (model, manifest), folder in zip(models, folders, strict=True)
    ]
    _warn_if_unfair(workspace, models)
    return Comparison(workspace.languages[1], benchmarks, trials)


def _warn_if_unfair(workspace: Workspace, models: Sequence[tuple[Model, Manifest]]) -> None:
    steps = {(model.engine, manifest.steps) for model, manifest in models if model.engine != "phrase"}
    if len({manifest.provenance.get("corpus") for _, manifest in models}) > 1:
        workspace.progress.warn("The models learnt from different corpora. Train the older ones again.")
    elif len(steps) > len(dict(steps)):
        workspace.progress.warn(
            "The models trained for different steps. `exonym train --baseline` evens them out."
        )
