"""The parts that the steps of one command share."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from ...core.progress import Progress
from .graph_copies import GraphCopies
from .inputs import Inputs
from .servers import Servers


class Workspace:
    """A project's files, its servers and the graphs that have been read. No attribute starts anything."""

    def __init__(self, inputs: Inputs, servers: Servers, progress: Progress) -> None:
        self.inputs = inputs
        self.servers = servers
        self.progress = progress
        self.config = inputs.config
        self.languages = inputs.languages
        self.graphs = GraphCopies(servers, inputs.languages)
        self._locked = False

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Wait for any other command that is changing this project, and keep others out. Blocks may nest."""
        if self._locked:
            yield
            return
        waiting = partial(self.progress.warn, "Waiting for another command on this project to finish.")
        with self.servers.postgres().locked(on_wait=waiting):
            self._locked = True
            try:
                yield
            finally:
                self._locked = False
                # The files may change before the next block, as during an hour of training.
                self.inputs = Inputs(self.inputs.folder, self.config)
