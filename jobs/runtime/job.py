"""What a step of the pipeline implements. `steps.py` lists the steps, and decides when they run."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, ClassVar, Generic, TypeVar

from ...core.fingerprints import fingerprint
from ...store.steps import StepRecord, read_step, write_step
from .steps import version_of
from .workspace import Workspace

Result = TypeVar("Result")


class Job(ABC):
    """One step, for one project. Most are a `PostgresJob`; the others keep their record with their result."""

    step: ClassVar[str]
    """Its name in the table of steps."""
    title: str = ""
    """What to call it when it is skipped. Without a title, it is skipped in silence."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace

    @abstractmethod
    def inputs(self) -> Sequence[object]:
        """Return all that the result depends on: settings, and fingerprints of files and earlier results."""

    @abstractmethod
    def stored(self) -> StepRecord | None:
        """Return the record of the stored result, if there is one."""

    @abstractmethod
    def run(self, afresh: bool) -> None:
        """Make and store the result, with its record. If `afresh`, use no warm start."""

    def fingerprint(self) -> str:
        return fingerprint(*self.inputs())

    def files_fingerprint(self) -> str:
        """Return a fingerprint of those inputs that a reader can see without loading anything."""
        return self.fingerprint()

    def version(self) -> int:
        return version_of(self.step)

    def is_current(self, stored: StepRecord) -> bool:
        """Whether a result of the present version was made from the present inputs."""
        return stored.fingerprint == self.fingerprint()

    def locked(self) -> AbstractContextManager[object]:
        """Return the lock to hold from `prepare` to the end of `run`."""
        return self.workspace.locked()

    # The three hooks below are optional.

    def prepare(self) -> None:  # noqa: B027
        """Bring the steps that it reads up to date, before it is judged."""

    def confirm(self) -> None:  # noqa: B027
        """Note that the stored result was found up to date, so that readers find the same."""

    def finish(self) -> None:  # noqa: B027
        """Do the part of a run that needs no lock, such as an hour of training."""


class PostgresJob(Job, Generic[Result]):
    """A step whose result and record are stored in one Postgres transaction."""

    @abstractmethod
    def compute(self) -> Result:
        """Do the work that belongs outside the transaction."""

    @abstractmethod
    def store(self, result: Result) -> Mapping[str, Any]:
        """Store the result, and return the counts to keep in the step's record."""

    def stored(self) -> StepRecord | None:
        return read_step(self.workspace.servers.postgres(), self.step)

    def run(self, afresh: bool) -> None:
        database = self.workspace.servers.postgres()
        digest = self.fingerprint()
        result = self.compute()
        with database.transaction():
            write_step(database, self.step, StepRecord(digest, self.version(), self.store(result)))
