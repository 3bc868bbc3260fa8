"""What the steps of one command share: the inputs, and the servers."""

from collections.abc import Sequence
from contextlib import ExitStack, closing
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from ...core.graphs import Graph
from ...core.parallel import Map, thread_map
from ...core.progress import Progress
from ...corpus.names import Names, index_names
from ...graph.neo4j.database import GraphDatabase
from ...servers.ray.map import ray_map
from ...servers.ray.session import attached
from ...servers.services import Services
from ...store.database import Database
from ...store.entities import read_entities
from .identity import check_identity
from .inputs import Inputs

STATE = ".exonym"


class Workspace(Inputs):
    """Servers start when they are first used."""

    def __init__(self, folder: Path, services: Services, progress: Progress, frozen: bool = False) -> None:
        """If `frozen`, Postgres stays as it was when first read, so that a refresh cannot show by halves."""
        super().__init__(folder)
        self._frozen, self._open = frozen, ExitStack()
        self.services, self.progress = services, progress
        self.snapshots: Sequence[Graph] = ()
        self.state = folder / STATE
        # Changes with the accepted pairs, so that a model is known to be stale without starting a server.
        self.pairs_digest = self.state / "pairs.digest"

    @cached_property
    def store(self) -> Database:
        from ...migrations.upgrade import upgrade

        database = self._open.enter_context(closing(Database(self.services.postgres(), self.config.id)))
        upgrade(database, self.config.id)
        if self._frozen:
            self._open.enter_context(database.frozen())
        return database

    @cached_property
    def graph_database(self) -> GraphDatabase:
        database = self.unchecked_graph_database()
        check_identity(self.store, database)
        return database

    def unchecked_graph_database(self) -> GraphDatabase:
        database = GraphDatabase(self.services.neo4j(), self.config.id)
        database.prepare()
        return database

    @cached_property
    def map(self) -> Map:
        self.services.ray()
        return ray_map

    @property
    def light_map(self) -> Map:
        """For work that is done sooner than a local Ray would start."""
        return self.map if attached() or self.config.servers.with_environment().ray_address else thread_map

    @cached_property
    def names(self) -> Names:
        """The entities as last loaded, from Postgres and without their edges."""
        source, target = (index_names(read_entities(self.store, language)) for language in self.languages)
        return source, target

    def lock(self) -> None:
        """Wait for any other command that is changing this project, and keep others out until the end."""
        self.store.lock(lambda: self.progress.warn("Waiting for another command on this project to finish."))

    def unlock(self) -> None:
        """Let other commands in, and forget what they may change."""
        self.store.unlock()
        self.snapshots = ()
        vars(self).pop("names", None)
        self.forget_fingerprints()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self._open.__exit__(*error)
