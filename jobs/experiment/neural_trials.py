"""Training and translating one neural system at a time, each branched from its engine's shared checkpoint."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...core.fingerprints import fingerprint
from ...evaluation.trials import Benchmark, Trial
from ...evaluation.unseen import induced_names
from ...nmt.checkpoint import read_train_state
from ...nmt.settings import TrainingSettings
from ..pairing.results import lexicon_of
from ..reporting.test_sets import translate_benchmarks
from ..runtime.steps import joint_version, versioned
from ..runtime.workspace import Workspace
from ..training.corpus import compose_corpus
from ..training.opening import CurrentModel
from ..training.ray.trainer import Training, train_model, train_trunk
from .augmenter import Augmenter, AugmenterSettings, Choice, augmenter_settings
from .settings import System
from .trials import RunTrial


class NeuralExperimentRunner:
    """Runs the trials of an experiment's networks. An engine's shared checkpoint is its trunk."""

    def __init__(
        self,
        workspace: Workspace,
        augmenter: Augmenter,
        settings: TrainingSettings,
        benchmarks: Sequence[Benchmark],
    ) -> None:
        self._workspace = workspace
        self._augmenter = augmenter
        self._settings = settings
        self._benchmarks = benchmarks
        self._shared = workspace.config.experiment.shared
        # A trunk takes only characters and relations from the graphs, so new pairs or reviews leave it be.
        inputs = fingerprint(workspace.inputs.training_files, workspace.graphs.fingerprint(), self._shared)
        self._trunk_inputs = versioned(inputs, joint_version("corpus", "neural model"))
        self._folder = workspace.inputs.state / "experiment"

    def trial(self, system: System, choice: Choice) -> Trial:
        augmenting = augmenter_settings(self._workspace, system, choice)
        taught = augmenting and (augmenting, self._augmenter.inputs, self._settings.copy_share)
        inputs = self._trunk_digest(system), self._steps(system), system, taught, self._benchmarks
        trial = RunTrial(
            self._workspace, system, inputs, partial(self._carry_out, system, augmenting)
        ).result()
        shutil.rmtree(self._folder / "branch", ignore_errors=True)
        return trial

    def tidy(self) -> None:
        """Delete the checkpoints of trainings that were given up. The shared ones serve later experiments."""
        shutil.rmtree(self._folder / "training", ignore_errors=True)

    def _carry_out(self, system: System, augmenting: AugmenterSettings | None, digest: str) -> Trial:
        workspace = self._workspace
        trunk = self._trunk(system)
        augmentation = self._augmenter.augment(augmenting)
        names = lexicon_of(workspace, augmentation.pairs) if system.graphs == "names" else None
        settings = self._settings_of(system).for_steps(self._steps(system))
        training = replace(self._training(f"Train {system.name}", settings, digest, "branch"), trunk=trunk)
        repeat = augmenting.pseudo.repeat if augmenting else 1
        corpus = compose_corpus(workspace, settings, augmentation.pseudo_pairs, repeat, names)
        manifest = train_model(training, corpus, workspace.languages, {}, names)
        return Trial(
            system.name,
            manifest.steps,
            translate_benchmarks(workspace, CurrentModel(training.folder), system.name, self._benchmarks),
            None if system.name == system.engine else system.engine,
            induced_names(self._benchmarks, workspace.graphs.names()[0], augmentation.pairs)
            if augmenting
            else [],
            augmentation.details or {},
        )

    def _trunk(self, system: System) -> Path:
        digest = self._trunk_digest(system)
        settings = self._settings_of(system)
        if not (self._folder / digest).exists():
            if system.relation_constraint:
                settings = settings.for_steps(self._steps(system))
            title = f"Train what every {system.engine}{'+RC' * system.relation_constraint} shares"
            names = (
                name
                for index in self._workspace.graphs.names()
                for e in index.graph.entities
                for name in e.names
            )
            corpus = replace(compose_corpus(self._workspace, settings), characters=set("".join(names)))
            train_trunk(self._training(title, settings, digest, digest), corpus, self._shared)
        return self._folder / digest

    def _steps(self, system: System) -> int:
        """Every system of an engine gets the steps that its budget would give the plain one."""
        shared = read_train_state(self._trunk(System.parse(system.engine))).steps
        return max(shared + 1, round(shared / self._shared))

    def _trunk_digest(self, system: System) -> str:
        return fingerprint(self._trunk_inputs, replace(self._settings_of(system), copy_share=0).learning())

    def _settings_of(self, system: System) -> TrainingSettings:
        constraint = system.relation_constraint
        return replace(self._settings, engine=system.engine, relation_constraint=constraint, patience=None)

    def _training(self, title: str, settings: TrainingSettings, digest: str, folder: str) -> Training:
        work = self._folder / "training"
        return Training(title, settings, digest, self._folder / folder, work, self._workspace.progress)
