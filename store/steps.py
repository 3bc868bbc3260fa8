"""The record of what each step last made, and from what."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.dialects.postgresql import insert

from .database import Database
from .tables import steps


@dataclass(frozen=True)
class StepRecord:
    """What a stored result was made from, and by which version of its step."""

    fingerprint: str
    version: int = 1
    counts: Mapping[str, Any] = field(default_factory=dict)
    files: str | None = None
    """For a run or a model, the fingerprint of those inputs that a reader can check."""


def read_step(database: Database, name: str) -> StepRecord | None:
    query = select(steps.c.fingerprint, steps.c.version, steps.c.counts).where(steps.c.name == name)
    return next((StepRecord(*row) for row in database.execute(query)), None)


def step_counts(database: Database, name: str) -> dict[str, Any]:
    record = read_step(database, name)
    return dict(record.counts) if record else {}


def write_step(database: Database, name: str, record: StepRecord) -> None:
    """Call this in the transaction that stores the step's results."""
    values = {"fingerprint": record.fingerprint, "version": record.version, "counts": record.counts}
    values |= {"finished_at": func.clock_timestamp()}
    row = insert(steps).values(name=name, **values)
    database.execute(row.on_conflict_do_update(constraint=steps.primary_key, set_=values))


def read_digest(database: Database, name: str) -> str | None:
    """Return the fingerprint of one of a step's outputs, such as `graphs` or `training pairs`."""
    record = read_step(database, name)
    return record.fingerprint if record else None


def write_digest(database: Database, name: str, digest: str, counts: Mapping[str, int] | None = None) -> None:
    """Keep the fingerprint of one of a step's outputs, which later steps list among their inputs."""
    write_step(database, name, StepRecord(digest, counts=counts or {}))
