"""The step that finds the graphs' names in the corpus, aligns its words, and stores what that shows."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from ...store import tables
from ...store.sentences import count_sentences
from ...store.steps import read_digest
from ..runtime.job import PostgresJob
from ..runtime.workspace import Workspace
from .corpus import TRAINING_PAIRS

if TYPE_CHECKING:
    from ...corpus.incremental import EncodedCorpus


class AnalyseCorpus(PostgresJob["EncodedCorpus | None"]):
    """The aligner needs Numba, so the work is imported only when there is some."""

    step = "analysis"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.title = "Find mentions and align words" if workspace.config.corpus.train else ""

    def inputs(self) -> Sequence[object]:
        workspace = self.workspace
        corpus = read_digest(workspace.servers.postgres(), TRAINING_PAIRS)
        return corpus, workspace.graphs.names_fingerprints(), workspace.config.seeds.alignment_seed

    def compute(self) -> "EncodedCorpus | None":
        if "train" not in count_sentences(self.workspace.servers.postgres()):
            return None
        from .corpus_reading import read_corpus

        return read_corpus(self.workspace)

    def store(self, result: "EncodedCorpus | None") -> Mapping[str, int]:
        if result is None:
            for table in tables.CORPUS_EVIDENCE:
                self.workspace.servers.postgres().replace(table, [])
            return {}
        from .corpus_evidence import store_evidence

        return store_evidence(self.workspace, result)
