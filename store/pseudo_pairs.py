"""The pseudo pairs of the run that last needed them."""

from collections.abc import Iterable, Iterator
from dataclasses import fields

from sqlalchemy import select

from ..core.pairs import PseudoPair
from .database import Database
from .tables import pseudo_pairs

_FIELDS = [field.name for field in fields(PseudoPair)]


def replace_pseudo_pairs(database: Database, run: int, pairs: Iterable[PseudoPair]) -> None:
    rows = ((run, number, *(getattr(pair, name) for name in _FIELDS)) for number, pair in enumerate(pairs))
    database.replace(pseudo_pairs, rows)


def read_pseudo_texts(database: Database) -> Iterator[tuple[str, str]]:
    query = select(pseudo_pairs.c.id, pseudo_pairs.c.source, pseudo_pairs.c.target)
    return ((row.source, row.target) for row in database.pages(query, pseudo_pairs.c.id))
