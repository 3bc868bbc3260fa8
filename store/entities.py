"""The entities' names, copied from the last snapshot of the graphs."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import select

from ..core.graphs import Entity, Graph
from .database import Database
from .tables import entities


def replace_entities(database: Database, graphs: Sequence[Graph]) -> None:
    rows = (
        (g.language, e.id, e.name, e.qualifier, list(e.aliases), e.degree) for g in graphs for e in g.entities
    )
    database.replace(entities, rows)


def read_entities(database: Database, language: str) -> Graph:
    """Return a graph that has its entities' names and degrees, but no edges or literals."""
    rows = database.execute(select(entities).where(entities.c.language == language).order_by(entities.c.id))
    found = [
        Entity(key, name, qualifier, tuple(aliases), (), n) for _, key, name, qualifier, aliases, n in rows
    ]
    return Graph(language, found, [], np.empty((0, 3), np.int32))
