"""Tuning and translating the phrase-based systems, which share one phrase table and language model."""

import shutil
import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...core.atomic import replacing_folder
from ...core.fingerprints import fingerprint
from ...evaluation.trials import Benchmark, Trial
from ...servers.ray.session import cpus
from ...smt.settings import PhraseSettings
from ...smt.training import build_tables
from ..pairing.results import lexicon
from ..reporting.test_sets import coverage_of, induced_names, translate_benchmarks
from ..runtime.workspace import Workspace
from ..training.phrase import gather_recipe, make_system, read_corpus, tables_digest
from .records import kept_trial
from .settings import System
from .teaching import Teacher


class PhraseLaboratory:
    def __init__(
        self, workspace: Workspace, teacher: Teacher, minutes: float | None, benchmarks: Sequence[Benchmark]
    ) -> None:
        self._workspace, self._teacher = workspace, teacher
        self._minutes, self._benchmarks = minutes, benchmarks

    def trial(self, system: System) -> Trial:
        workspace, settings = self._workspace, self._settings_of(system)
        taught = system.graphs and workspace.pivot_files, system.graphs == "names" and self._teacher.inputs
        digest = fingerprint(
            workspace.training_files, system, settings, self._minutes, taught, self._benchmarks
        )
        return kept_trial(workspace, system, digest, lambda: self._carry_out(system, settings, digest))

    def _settings_of(self, system: System) -> PhraseSettings:
        settings = self._workspace.config.phrase
        ways = {None: "none", "lattice": "lattice", "paraphrases": "features", "names": settings.paraphrasing}
        return replace(settings, paraphrasing=ways[system.graphs])

    def _carry_out(self, system: System, settings: PhraseSettings, digest: str) -> Trial:
        workspace, named, folder = self._workspace, system.graphs == "names", self._tables()
        pairs = self._teacher.bootstrapped_pairs() if named else []
        names = lexicon(workspace, pairs) if named else None
        recipe = gather_recipe(workspace, f"Tune {system.name}", settings, self._minutes, names, named)
        manifest = make_system(workspace, folder, recipe, time.monotonic(), digest, {})
        return Trial(
            system.name,
            manifest.steps,
            translate_benchmarks(workspace, folder, system.name, self._benchmarks),
            system.graphs and system.engine,
            induced_names(workspace, self._benchmarks, pairs) if named else [],
            coverage=coverage_of(workspace, folder, system.name, self._benchmarks),
        )

    def _tables(self) -> Path:
        workspace, home = self._workspace, self._workspace.state / "experiment" / "phrase"
        if not (folder := home / tables_digest(workspace)).exists():
            shutil.rmtree(home, ignore_errors=True)
            with replacing_folder(folder) as staging:
                bitext = read_corpus(workspace)
                build_tables(
                    staging, bitext, workspace.config.phrase, cpus(), workspace.map, workspace.progress
                )
        return folder
