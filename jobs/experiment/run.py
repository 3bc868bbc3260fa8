"""`exonym experiment`: choose δ, λ and n on the dev set, then compare the systems."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from ...core.errors import ExonymError
from ...evaluation.analyses import Comparison, Row
from ...evaluation.report import Sweep
from ...evaluation.scores import corpus_bleu
from ...evaluation.trials import Benchmark, Trial
from ...nmt.settings import TrainingSettings
from ...translation.engines import ENGINES, engine_named
from ..config.file import override
from ..ingest.corpus import LoadCorpus
from ..pairing.induction import Induce
from ..pairing.pipeline import prepare_inputs, start_servers
from ..reporting.scoring import report
from ..reporting.test_sets import read_benchmarks, sentences_of
from ..runtime.steps import ensure
from ..runtime.workspace import Workspace
from .augmenter import Augmenter, Choice
from .phrase_trials import PhraseExperimentRunner
from .settings import ExperimentSettings, System


def run_experiment(
    workspace: Workspace, engine: str | None, minutes: float | None, workers: int | None
) -> list[Row]:
    settings = override(workspace.config.training, engine=engine, minutes=minutes, workers=workers)
    systems = _systems(workspace, engine)
    if not settings.copy_share and any(s.graphs == "names" and not s.phrase_based for s in systems):
        raise ExonymError("A system with +names needs a `copy_share` above 0. Raise it, or drop that system.")
    needs_graphs = any(system.graphs == "names" or not system.phrase_based for system in systems)
    if needs_graphs:
        start_servers(workspace)
    with workspace.locked():
        if needs_graphs:
            prepare_inputs(workspace)
        else:
            ensure(LoadCorpus(workspace))
        augmenter = Augmenter(workspace, Induce(workspace).fingerprint() if needs_graphs else "")
        return _compare(workspace, systems, settings, augmenter)


def _compare(
    workspace: Workspace, systems: Sequence[System], settings: TrainingSettings, augmenter: Augmenter
) -> list[Row]:
    dev = sentences_of(workspace, "dev")
    benchmarks = read_benchmarks(workspace)
    if not dev.sources:
        raise ExonymError(
            "An experiment needs a dev set, and the corpus is too small to spare one. Give `dev`."
        )
    trials = {}
    sweeps = []
    if neural := [system for system in systems if not system.phrase_based]:
        workspace.servers.services.ray()
        from .neural_trials import NeuralExperimentRunner  # Ray may be imported only once it is set up.

        translated = [dev, *(test for test in benchmarks if test.title != "dev")]
        runner = NeuralExperimentRunner(workspace, augmenter, settings, translated)
        choice = _middle(workspace)
        if published := [system for system in neural if system.published]:
            # The sweeps use the engine that comes first in the table of engines.
            tuned = min(published, key=lambda system: list(ENGINES).index(system.engine))
            choice, sweeps = _tune(workspace, partial(runner.trial, tuned), dev)
        trials = {system: runner.trial(system, choice) for system in neural}
        runner.tidy()
    phrases = PhraseExperimentRunner(workspace, augmenter, settings.minutes, benchmarks)
    compared = Comparison(
        workspace.languages[1], benchmarks, [trials.get(s) or phrases.trial(s) for s in systems]
    )
    return report(workspace, "experiment.html", compared, {"systems": len(systems)}, sweeps)


def _systems(workspace: Workspace, engine: str | None) -> list[System]:
    config = workspace.config
    if not config.corpus.train:
        raise ExonymError("An experiment needs a corpus. Name its files as `train` under [corpus].")
    usual = engine_named(config.training.engine)
    if usual.has_phrase_table and config.experiment.systems == ExperimentSettings().systems:
        engine = engine or usual.name
    systems = config.experiment.chosen(engine, config.has_graphs, bool(config.corpus.pivot))
    if not systems:
        raise ExonymError(f"None of the `systems` under [experiment] has the engine `{engine}`.")
    if not config.corpus.pivot and any(system.graphs in ("lattice", "paraphrases") for system in systems):
        raise ExonymError("Paraphrases need a `pivot` corpus under [corpus]. Add one, or drop those systems.")
    return systems


def _candidates(workspace: Workspace) -> dict[str, tuple[str, Sequence[float]]]:
    """For each field of a `Choice`, the setting that it stands for and the values to try."""
    settings = workspace.config.experiment
    size = min(len(index.graph) for index in workspace.graphs.names())
    return {
        "pairs": ("pair_distance", settings.pair_counts or (-(-size // 8), -(-size // 2), 2 * size)),
        "context_share": ("context_distance", settings.context_shares),
        "repeat": ("repeat", settings.repeats),
    }


def _middle(workspace: Workspace) -> Choice:
    middles: Row = {field: values[len(values) // 2] for field, (_, values) in _candidates(workspace).items()}
    return Choice(**middles)


def _tune(
    workspace: Workspace, trial: Callable[[Choice], Trial], dev: Benchmark
) -> tuple[Choice, list[Sweep]]:
    """Sweep one setting at a time, keeping the best of each."""
    choice = _middle(workspace)
    sweeps = []
    for field, (setting, values) in _candidates(workspace).items():
        if len(values) > 1:
            options = [replace(choice, **{field: value}) for value in values]
            trials = list(map(trial, options))
            bleus = [
                corpus_bleu(t.outputs["dev"].lines, dev.references, workspace.languages[1]) or 0
                for t in trials
            ]
            best = bleus.index(max(bleus))
            rows = [{**t.details, "dev_bleu": bleu} for t, bleu in zip(trials, bleus, strict=True)]
            choice = options[best]
            sweeps.append(Sweep(setting, rows, best))
    return choice, sweeps
