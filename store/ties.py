"""What Postgres knows about the project's other half, in Neo4j."""

from dataclasses import asdict, dataclass

from sqlalchemy import select

from .database import Database
from .tables import project


@dataclass(frozen=True)
class Tie:
    stamp: str | None
    """The stamp that Neo4j is known to have been given."""
    next_stamp: str | None
    """One that it was about to get. After a crash it may have either."""
    quiet_from: int
    quiet_to: int
    """Two positions in Neo4j's log, between which it took nothing but this project's write-backs."""


def read_tie(database: Database) -> Tie:
    (row,) = database.execute(select(project))
    return Tie(row.stamp, row.next_stamp, int(row.quiet_from), int(row.quiet_to))


def write_tie(database: Database, tie: Tie) -> None:
    database.execute(project.update().values(asdict(tie)))
