"""People's decisions, and the samples drawn for them."""

from collections.abc import Iterable
from dataclasses import asdict, fields

from sqlalchemy import func, select
from sqlalchemy.dialects.postgresql import insert

from ..core.pairs import Pair
from ..core.parallel import batched
from ..glossary.decisions import Review
from .database import Database
from .tables import review_samples, reviews


def add_reviews(database: Database, made: Iterable[Review]) -> None:
    with database.transaction():
        for batch in batched(map(asdict, made), 2000):
            database.execute(reviews.insert().values(batch))


def read_reviews(database: Database) -> list[Review]:
    """Return every decision ever made, oldest first."""
    query = select(*(reviews.c[field.name] for field in fields(Review))).order_by(reviews.c.id)
    return [Review(*row) for row in database.execute(query)]


def add_sample(database: Database, run: int, pairs: Iterable[Pair]) -> None:
    with database.transaction():
        for batch in batched(((run, pair.source_id, pair.target_id) for pair in pairs), 2000):
            database.execute(insert(review_samples).values(batch).on_conflict_do_nothing())


def latest_sample(database: Database) -> tuple[int, list[tuple[str, str]]] | None:
    """Return the newest run that was sampled, and the pairs drawn from it."""
    newest = select(func.max(review_samples.c.run)).scalar_subquery()
    rows = database.execute(select(review_samples).where(review_samples.c.run == newest))
    return (rows[0].run, [(row.source_id, row.target_id) for row in rows]) if rows else None
