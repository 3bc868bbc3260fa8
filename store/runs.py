"""Induction runs and their pairs."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any

from sqlalchemy import select

from ..core.graphs import Graph
from ..core.pairs import Origin, Pair, Ranking, Seed
from .database import Database
from .tables import candidates, pairs, runs, seeds

_PAIR_FIELDS = [field.name for field in fields(Pair)]


@dataclass(frozen=True)
class Provenance:
    """Fingerprints of what a run was made from."""

    files: str
    """The files and the config, which can be checked without reading Neo4j."""
    inputs: str
    """The stored graphs and corpus, the seeds file and the config."""
    request: str
    """The settings after flags, and the reviews."""


@dataclass(frozen=True)
class Run:
    id: int
    method: str
    provenance: Provenance
    settings: Mapping[str, Any]
    summary: Mapping[str, Any]


def current_run(database: Database) -> Run | None:
    for row in database.execute(select(runs).where(runs.c.is_current)):
        return Run(
            row.id, row.method, Provenance(row.files, row.inputs, row.request), row.settings, row.summary
        )
    return None


def start_run(
    database: Database,
    method: str,
    provenance: Provenance,
    settings: Mapping[str, Any],
    summary: Mapping[str, Any],
) -> Run:
    """Add a run and make it current. Call this in the transaction that stores its results."""
    database.execute(runs.update().where(runs.c.is_current).values(is_current=False))
    values = {"method": method, "settings": settings, "summary": summary, "is_current": True}
    created = database.execute(runs.insert().values(**values, **asdict(provenance)).returning(runs.c.id))
    return Run(created[0].id, method, provenance, settings, summary)


def confirm_files(database: Database, run: Run, files: str) -> None:
    """Record that the files, though changed, still give this run."""
    database.execute(runs.update().where(runs.c.id == run.id).values(files=files))


def store_seeds(database: Database, run: int, graphs: Sequence[Graph], found: Iterable[Seed]) -> None:
    source, target = (graph.entities for graph in graphs)
    database.copy(
        seeds, ((run, source[s.source].id, target[s.target].id, s.probability, s.origin) for s in found)
    )


def seeds_from(database: Database, run: int, origin: Origin) -> set[tuple[str, str]]:
    query = select(seeds.c.source_id, seeds.c.target_id).where(seeds.c.run == run, seeds.c.origin == origin)
    return {(source, target) for source, target in database.execute(query)}


def store_pairs(database: Database, run: int, found: Iterable[Pair]) -> None:
    database.copy(pairs, ((run, *(getattr(pair, name) for name in _PAIR_FIELDS)) for pair in found))


def read_pairs(database: Database, run: int, evidence: bool = False) -> list[Pair]:
    """Return every stored pair, accepted or not."""
    columns = [pairs.c[name] for name in _PAIR_FIELDS if evidence or name != "evidence"]
    query = select(*columns).where(pairs.c.run == run).order_by(pairs.c.source_id, pairs.c.target_id)
    return [Pair(*row) for row in database.execute(query)]


def store_ranking(database: Database, run: int, graphs: Sequence[Graph], ranking: Ranking) -> None:
    source, target = (graph.entities for graph in graphs)
    rows = (
        (run, entity.id, [target[t].id for t in partners[partners >= 0]], scores[partners >= 0].tolist())
        for entity, partners, scores in zip(source, ranking.targets, ranking.scores, strict=True)
    )
    database.copy(candidates, rows)


def read_ranking(
    database: Database, run: int, source_id: str | None = None
) -> dict[str, list[tuple[str, float]]]:
    """Return the likeliest partners of one source entity, or of all."""
    query = select(candidates).where(candidates.c.run == run)
    rows = database.execute(query if source_id is None else query.where(candidates.c.source_id == source_id))
    return {row.source_id: list(zip(row.target_ids, row.scores, strict=True)) for row in rows}
