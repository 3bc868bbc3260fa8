"""Keeping the two databases one project.

Whenever Exonym writes results to Neo4j, both databases get a new stamp. So a database that is restored
alone, emptied or swapped is noticed, though the project's id is the same.
"""

from __future__ import annotations

import secrets
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from ...core.errors import ExonymError
from ...graph.neo4j.database import GraphDatabase
from ...store.database import Database
from ...store.steps import step_counts, step_fingerprint
from ...store.ties import Tie, read_tie, write_tie

if TYPE_CHECKING:
    from neo4j import Transaction

NEO4J_LOCK = "neo4j"


def check_identity(store: Database, graphs: GraphDatabase) -> None:
    with store.locked(NEO4J_LOCK):
        tie, stamp = read_tie(store), graphs.stamp()
        if stamp != tie.stamp and (stamp is None or stamp != tie.next_stamp):
            raise ExonymError(
                f"The two databases do not belong together: Postgres has {_describe(tie.stamp)}, and Neo4j "
                f"has {_describe(stamp)}. One was restored or emptied alone, or a URL is wrong. Restore both "
                "from one backup, or run `exonym reconcile` to go on with them as they are."
            )
        if stamp is None:
            write_stamped(store, graphs)


def write_stamped(
    store: Database, graphs: GraphDatabase, write: Callable[[Transaction], None] | None = None
) -> None:
    """Give both databases a new stamp, together with a write that leaves the graphs themselves alone."""
    stamp = f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC/{secrets.token_hex(8)}"
    with store.locked(NEO4J_LOCK):
        tie = replace(read_tie(store), stamp=graphs.stamp(), next_stamp=stamp)
        write_tie(store, tie)
        before = graphs.position()
        with graphs.stamping(stamp) as transaction:
            if write:
                write(transaction)
        after = graphs.position()
        if after != before + 1:  # Someone else wrote meanwhile.
            before = after
        write_tie(store, Tie(stamp, None, tie.quiet_from if before == tie.quiet_to else before, after))


def still_holds(store: Database, graphs: GraphDatabase, step: str, digest: str) -> bool:
    """Whether a step has this fingerprint, and Neo4j has taken only stamped writes since its `position`."""
    if step_fingerprint(store, step) != digest:
        return False
    tie, position, now = read_tie(store), step_counts(store, step)["position"], graphs.position()
    return position == now or tie.quiet_from <= position <= tie.quiet_to == now


def _describe(stamp: str | None) -> str:
    return f"the project as of {stamp.partition('/')[0]}" if stamp else "nothing of the project"
