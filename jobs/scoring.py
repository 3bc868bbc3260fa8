"""Step 8: scoring the project's models, and reporting on them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..core.errors import ExonymError
from ..evaluation.analyses import Comparison, Row
from ..evaluation.trials import Trial
from ..store.sentences import count_sentences
from .benchmarks import induced_names, mark_unseen, read_benchmarks, translate_benchmarks
from .models import Model, require_model, trained_models
from .pair_scoring import score_pairs, score_reviewed_sample
from .results import accepted_pairs, require_run
from .workspace import Workspace

if TYPE_CHECKING:
    from ..evaluation.report import Sweep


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
    compared, pairs = _compare(workspace, ()), accepted_pairs(workspace, require_run(workspace))
    induced = induced_names(workspace, compared.benchmarks, pairs)
    trials = [replace(trial, induced=induced) if trial.baseline else trial for trial in compared.trials]
    return report(workspace, "report.html", replace(compared, trials=trials), {"accepted pairs": len(pairs)})


def report(
    workspace: Workspace,
    file: str,
    compared: Comparison,
    facts: Mapping[str, Any],
    sweeps: Sequence["Sweep"] = (),
) -> list[Row]:
    """Write a report into the project's folder, and return its scores."""
    with workspace.progress.step(f"Write {workspace.folder / file}"):
        from ..evaluation.report import write_report  # Imports matplotlib.

        sizes = {f"{index.graph.language} entities": len(index.graph) for index in workspace.names}
        facts = {"training pairs": count_sentences(workspace.store).get("train", 0), **sizes, **facts}
        title = f"{workspace.folder.resolve().name}: {' → '.join(workspace.languages)}"
        compared = replace(compared, benchmarks=mark_unseen(workspace, compared.benchmarks))
        scores = compared.scores()
        write_report(workspace.folder / file, title, facts, compared, scores, sweeps)
    return scores


def _compare(workspace: Workspace, names: Sequence[Path]) -> Comparison:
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
        )
        for (model, manifest), folder in zip(models, folders, strict=True)
    ]
    if len({manifest.provenance.get("corpus") for _, manifest in models}) > 1:
        workspace.progress.warn("The models learnt from different corpora. Train the older ones again.")
    elif len({(m.engine, manifest.steps) for m, manifest in models}) > len({m.engine for m, _ in models}):
        workspace.progress.warn(
            "The models trained for different steps. `exonym train --baseline` evens them out."
        )
    return Comparison(workspace.languages[1], benchmarks, trials)
