"""The step that trains a network from scratch. torch and Ray Train are imported only when it runs."""

from typing import TYPE_CHECKING

from ...glossary.lexicon import Lexicon
from .model_job import TrainingRequest
from .models import Model
from .network_job import NetworkJob

if TYPE_CHECKING:
    from ...nmt.preparation import TrainingCorpus, TrainingData
    from .frozen_dataset import FrozenDataset
    from .ray.trainer import Training


class TrainNetwork(NetworkJob):
    """Learns subwords, and then a Transformer or an RNN."""

    step = "neural model"

    def __init__(self, model: Model, request: TrainingRequest) -> None:
        super().__init__(model, request)
        self.title = f"Train the {model.name} model"

    def encode(self, training: "Training", corpus: "TrainingCorpus") -> "tuple[bytes, TrainingData]":
        from .ray.trainer import prepare_corpus

        subwords, data = prepare_corpus(training, corpus)
        return subwords.model, data

    def fit(self, training: "Training", dataset: "FrozenDataset", lexicon: Lexicon | None) -> None:
        from ...nmt.subwords import Subwords
        from .ray.trainer import Prepared, train_model

        prepared = Prepared(Subwords(dataset.subwords.tobytes()), dataset.data)
        train_model(training, prepared, self.workspace.languages, dataset.provenance, lexicon)
