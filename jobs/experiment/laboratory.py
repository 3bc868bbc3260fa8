"""Training and translating one neural system at a time, each branched from its engine's shared checkpoint."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ...core.fingerprints import fingerprint
from ...evaluation.trials import Benchmark, Trial
from ...nmt.checkpoint import read_train_state
from ...nmt.settings import TrainingSettings
from ...store.steps import step_fingerprint
from ..pairing.results import lexicon
from ..reporting.test_sets import induced_names, translate_benchmarks
from ..runtime.workspace import Workspace
from ..training.corpus import compose_corpus
from ..training.ray.trainer import Training, train_model, train_trunk
from .records import kept_trial
from .settings import System
from .teaching import Choice, Syllabus, Teacher, syllabus_of


class Laboratory:
    """Whatever it has finished before, with the same inputs and settings, it does not do again."""

    def __init__(
        self,
        workspace: Workspace,
        teacher: Teacher,
        settings: TrainingSettings,
        benchmarks: Sequence[Benchmark],
    ) -> None:
        self._workspace, self._settings, self._benchmarks = workspace, settings, benchmarks
        self._teacher, self._shared = teacher, workspace.config.experiment.shared
        # A trunk takes only characters and relations from the graphs, so new pairs or reviews leave it be.
        graphs = step_fingerprint(workspace.store, "graphs")
        self._trunk_inputs = fingerprint(workspace.training_files, graphs, self._shared)
        self._folder = workspace.state / "experiment"

    def trial(self, system: System, choice: Choice) -> Trial:
        syllabus = syllabus_of(self._workspace, system, choice)
        taught = syllabus and (syllabus, self._teacher.inputs, self._settings.copy_share)
        digest = fingerprint(
            self._trunk_digest(system), self._steps(system), system, taught, self._benchmarks
        )
        trial = kept_trial(
            self._workspace, system, digest, partial(self._carry_out, system, syllabus, digest)
        )
        shutil.rmtree(self._folder / "branch", ignore_errors=True)
        return trial

    def tidy(self) -> None:
        """Delete the checkpoints of trainings that were given up. The shared ones serve later experiments."""
        shutil.rmtree(self._folder / "training", ignore_errors=True)

    def _carry_out(self, system: System, syllabus: Syllabus | None, digest: str) -> Trial:
        workspace, trunk = self._workspace, self._trunk(system)
        teaching = self._teacher.teach(syllabus)
        names = lexicon(workspace, teaching.pairs) if system.graphs == "names" else None
        settings = self._settings_of(system).for_steps(self._steps(system))
        training = replace(self._training(f"Train {system.name}", settings, digest, "branch"), trunk=trunk)
        repeat = syllabus.pseudo.repeat if syllabus else 1
        corpus = compose_corpus(workspace, settings, teaching.pseudo_pairs, repeat, names)
        manifest = train_model(training, corpus, workspace.languages, {}, names)
        return Trial(
            system.name,
            manifest.steps,
            translate_benchmarks(workspace, training.folder, system.name, self._benchmarks),
            None if system.name == system.engine else system.engine,
            induced_names(workspace, self._benchmarks, teaching.pairs) if syllabus else [],
            teaching.details or {},
        )

    def _trunk(self, system: System) -> Path:
        digest, settings = self._trunk_digest(system), self._settings_of(system)
        if not (self._folder / digest).exists():
            if system.relation_constraint:
                settings = settings.for_steps(self._steps(system))
            title = f"Train what every {system.engine}{'+RC' * system.relation_constraint} shares"
            names = (
                name for index in self._workspace.names for e in index.graph.entities for name in e.names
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
