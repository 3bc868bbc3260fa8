"""What each step last made, and from what."""

from collections.abc import Mapping

from sqlalchemy import func, select
from sqlalchemy.dialects.postgresql import insert

from .database import Database
from .tables import steps


def step_fingerprint(database: Database, name: str) -> str | None:
    rows = database.execute(select(steps.c.fingerprint).where(steps.c.name == name))
    return rows[0].fingerprint if rows else None


def step_counts(database: Database, name: str) -> dict[str, int]:
    rows = database.execute(select(steps.c.counts).where(steps.c.name == name))
    return rows[0].counts if rows else {}


def record_step(database: Database, name: str, fingerprint: str, counts: Mapping[str, int | str]) -> None:
    """Call this in the transaction that stores the step's results."""
    values = {"fingerprint": fingerprint, "counts": counts, "finished_at": func.clock_timestamp()}
    row = insert(steps).values(name=name, **values)
    database.execute(row.on_conflict_do_update(constraint=steps.primary_key, set_=values))
