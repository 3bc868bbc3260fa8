"""What each step last made, and from what."""

from collections.abc import Mapping

from sqlalchemy import select

from .database import Database
from .tables import steps


def step_fingerprint(database: Database, name: str) -> str | None:
    rows = database.execute(select(steps.c.fingerprint).where(steps.c.name == name))
    return rows[0].fingerprint if rows else None


def step_counts(database: Database, name: str) -> dict[str, int]:
    rows = database.execute(select(steps.c.counts).where(steps.c.name == name))
    return rows[0].counts if rows else {}


def record_step(database: Database, name: str, fingerprint: str, counts: Mapping[str, int]) -> None:
    """Call this in the transaction that stores the step's results."""
    with database.transaction():
        database.execute(steps.delete().where(steps.c.name == name))
        database.execute(steps.insert().values(name=name, fingerprint=fingerprint, counts=counts))
