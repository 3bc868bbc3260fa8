"""What the steps of one command share: the config, the servers and the fingerprints of the files."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ..core.fingerprints import fingerprint
from ..core.parallel import Map
from ..core.progress import Progress
from ..corpus.names import Names, index_names
from ..corpus.tokens import Tokeniser
from ..graph.database import GraphDatabase
from ..migrations.upgrade import upgrade
from ..servers.ray import ray_map
from ..servers.services import Services
from ..store.database import Database
from ..store.entities import read_entities
from .config import read_config

STATE = ".exonym"


class Workspace:
    """Servers start when they are first used."""

    def __init__(self, folder: Path, services: Services, progress: Progress) -> None:
        self.folder, self.services, self.progress = folder, services, progress
        self.config = read_config(folder)
        self.languages = self.config.languages
        self.tokenisers = Tokeniser(self.languages[0]), Tokeniser(self.languages[1])
        self.snapshots: Names | None = None
        self.state = folder / STATE
        # Changes with the accepted pairs, so that a model is known to be stale without starting a server.
        self.pairs_digest = self.state / "pairs.digest"

    @cached_property
    def store(self) -> Database:
        database = Database(self.services.postgres(), self.config.id)
        upgrade(database, self.config.id)
        return database

    @cached_property
    def graph_database(self) -> GraphDatabase:
        database = GraphDatabase(self.services.neo4j(), self.config.id)
        database.prepare()
        return database

    @cached_property
    def map(self) -> Map:
        self.services.ray()
        return ray_map

    @cached_property
    def names(self) -> Names:
        """The entities as last loaded, from Postgres and without their edges."""
        source, target = (index_names(read_entities(self.store, language)) for language in self.languages)
        return source, target

    def lock(self) -> None:
        """Wait for any other command that is changing this project, and keep others out until `close`."""
        self.store.lock(lambda: self.progress.warn("Waiting for another command on this project to finish."))

    def close(self) -> None:
        if "store" in vars(self):
            self.store.close()

    def paths(self, files: Iterable[str]) -> list[Path]:
        return [self.folder / Path(file).expanduser() for file in files]

    @cached_property
    def graph_files(self) -> dict[tuple[str, str], str]:
        """The fingerprint of each language's each file, as it would be read now."""
        graphs = self.config.graphs
        reading = replace(graphs, source=(), target=())
        return {
            (language, file): fingerprint(self.paths([file]), reading)
            for language, files in zip(self.languages, (graphs.source, graphs.target), strict=True)
            for file in files
        }

    @cached_property
    def training_files(self) -> str:
        corpus = self.config.corpus
        files = self.paths(corpus.train), self.paths(corpus.dev)
        return fingerprint(files, corpus.dev_size, corpus.encoding, self.languages)

    @cached_property
    def induction_setup(self) -> str:
        """The seeds file, and the settings that an induction follows unless flags say otherwise."""
        config = self.config
        seeds = self.paths(filter(None, [config.seeds.file])), replace(config.seeds, file=None)
        return fingerprint(seeds, config.induction, config.induction.method == "linear" and config.embedding)

    @cached_property
    def induction_files(self) -> str:
        """Everything on disk that an induction depends on."""
        graphs = sorted((language, digest) for (language, _), digest in self.graph_files.items())
        return fingerprint(graphs, self.training_files, self.induction_setup)
