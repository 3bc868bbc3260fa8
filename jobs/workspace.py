"""What the steps of one command share: the config, the servers and the fingerprints of the files."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from ..core.errors import ExonymError
from ..core.fingerprints import fingerprint
from ..core.graphs import Graph
from ..core.parallel import Map, thread_map
from ..core.progress import Progress
from ..corpus.files import file_format
from ..corpus.names import Names, index_names
from ..corpus.tokens import Tokeniser
from ..graph.database import GraphDatabase
from ..graph.settings import GraphSettings, NodeSettings
from ..migrations.upgrade import upgrade
from ..servers.ray import attached, ray_map
from ..servers.services import Services
from ..store.database import Database
from ..store.entities import read_entities
from .config import CONFIG_FILE, read_config
from .identity import check_identity

STATE = ".exonym"


class Workspace:
    """Servers start when they are first used."""

    def __init__(self, folder: Path, services: Services, progress: Progress, frozen: bool = False) -> None:
        """If `frozen`, Postgres stays as it was when first read, so that a refresh cannot show by halves."""
        self._frozen, self._open = frozen, ExitStack()
        self.folder, self.services, self.progress = folder, services, progress
        self.config = read_config(folder)
        self.languages = self.config.languages
        self.tokenisers = Tokeniser(self.languages[0]), Tokeniser(self.languages[1])
        self.snapshots: Sequence[Graph] = ()
        self.state = folder / STATE
        # Changes with the accepted pairs, so that a model is known to be stale without starting a server.
        self.pairs_digest = self.state / "pairs.digest"

    @cached_property
    def store(self) -> Database:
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
        files = "graph_files", "training_files", "pivot_files", "induction_setup", "induction_files"
        for cached in ("names", *files):
            vars(self).pop(cached, None)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: Any) -> None:
        self._open.__exit__(*error)

    def paths(self, files: Iterable[str]) -> list[Path]:
        return [self.folder / Path(file).expanduser() for file in files]

    def spare_inputs(self, *outputs: Path) -> None:
        """Refuse to write over a file that the project reads."""
        graphs, corpus = self.config.graphs, self.config.corpus
        files = [CONFIG_FILE, *graphs.source, *graphs.target, *filter(None, [self.config.seeds.file])]
        files += [*corpus.train, *corpus.dev, *corpus.test, *corpus.names, *corpus.pivot]
        inputs = {path.resolve() for path in self.paths(files)}
        if clashes := [path for path in outputs if path.resolve() in inputs]:
            raise ExonymError(f"{clashes[0]} is one of this project's inputs. Export to another place.")

    def files_of(self, language: str) -> tuple[str, ...]:
        return self.config.graphs.target if self.languages.index(language) else self.config.graphs.source

    @property
    def pivot_languages(self) -> tuple[str, str]:
        corpus = self.config.corpus
        return self.languages[0], corpus.pivot_language or file_format(Path(corpus.pivot[-1])).lstrip(".")

    @property
    def graph_reading(self) -> GraphSettings:
        return replace(self.config.graphs, source=(), target=())

    @property
    def user_nodes(self) -> dict[str, NodeSettings]:
        """The graphs that live in the user's Neo4j, by language."""
        given = zip(self.languages, (self.config.source_nodes, self.config.target_nodes), strict=True)
        return {language: nodes for language, nodes in given if nodes.labels}

    @cached_property
    def graph_files(self) -> dict[tuple[str, str], str]:
        """The fingerprint of each language's each file, as it would be read now."""
        digests = {}
        for language in self.languages:
            files = self.files_of(language)
            # With `hops`, what is kept of one file depends on the others and on the corpus.
            around = (
                ()
                if self.config.graphs.hops is None
                else (fingerprint(self.paths(files)), self.training_files)
            )
            digests |= {
                (language, f): fingerprint(self.paths([f]), self.graph_reading, *around) for f in files
            }
        return digests

    @cached_property
    def training_files(self) -> str:
        corpus = self.config.corpus
        files = self.paths(corpus.train), self.paths(corpus.dev)
        return fingerprint(files, corpus.dev_size, corpus.encoding, self.languages)

    @cached_property
    def pivot_files(self) -> str:
        corpus = self.config.corpus
        reading = corpus.pivot_language, corpus.encoding, self.languages[0], self.config.phrase.longest
        return fingerprint(self.paths(corpus.pivot), reading)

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
        return fingerprint([*graphs, *self.user_nodes.items()], self.training_files, self.induction_setup)
