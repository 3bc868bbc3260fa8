"""What Postgres records about the state of the project's Neo4j."""

from dataclasses import dataclass

from sqlalchemy import select

from .database import Database
from .tables import project


@dataclass(frozen=True)
class SyncToken:
    stamp: str | None
    """The stamp that Neo4j is known to have been given."""
    next_stamp: str | None
    """The stamp that it was about to get. After a crash it may have either."""
    read_at: str | None
    """A version of Neo4j at which the graphs were read."""
    confirmed_at: str | None
    """A later version at which they were found to be the same."""


def read_sync_token(database: Database) -> SyncToken:
    (row,) = database.execute(select(project))
    return SyncToken(row.stamp, row.next_stamp, row.read_at, row.confirmed_at)


def update_sync_token(database: Database, **fields: str | None) -> None:
    database.execute(project.update().values(fields))
