"""The step that trains one system of an experiment and has it translate the test sets."""

from collections.abc import Callable, Sequence
from dataclasses import asdict

from pydantic import TypeAdapter

from ...evaluation.trials import Trial
from ...store.steps import StepRecord
from ...store.trials import find_trial, store_trial
from ..runtime.job import Job
from ..runtime.steps import ensure, versioned
from ..runtime.workspace import Workspace
from .settings import System


class RunTrial(Job):
    """Every trial is kept, under the fingerprint of its inputs with the version mixed in."""

    step = "trial"

    def __init__(
        self,
        workspace: Workspace,
        system: System,
        inputs: Sequence[object],
        carry_out: Callable[[str], Trial],
    ) -> None:
        """`carry_out` is given the name that the trial is kept under."""
        super().__init__(workspace)
        self.title = f"Train {system.name}"
        self._inputs = inputs
        self._carry_out = carry_out
        self._key = versioned(self.fingerprint(), self.version())

    def inputs(self) -> Sequence[object]:
        return self._inputs

    def stored(self) -> StepRecord | None:
        kept = find_trial(self.workspace.servers.postgres(), self._key)
        return StepRecord(self.fingerprint(), self.version()) if kept else None

    def run(self, afresh: bool) -> None:
        store_trial(self.workspace.servers.postgres(), self._key, asdict(self._carry_out(self._key)))

    def result(self) -> Trial:
        """Return the trial, carrying it out first if it is not kept."""
        ensure(self)
        return TypeAdapter(Trial).validate_python(find_trial(self.workspace.servers.postgres(), self._key))
