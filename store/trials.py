"""What each system of an experiment translated, by a fingerprint of all that went into it."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import select

from .database import Database
from .tables import trials


def find_trial(database: Database, fingerprint: str) -> dict[str, Any] | None:
    rows = database.execute(select(trials.c.result).where(trials.c.fingerprint == fingerprint))
    return rows[0].result if rows else None


def store_trial(database: Database, fingerprint: str, result: Mapping[str, Any]) -> None:
    database.execute(trials.insert().values(fingerprint=fingerprint, result=result))
