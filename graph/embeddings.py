"""Translation-based embeddings of one graph, trained by PyKEEN."""

import gc
import os
import tempfile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .settings import EmbeddingSettings

_LEAST_BATCHES = 20
_LARGEST_BATCH = 4096


def embed(settings: EmbeddingSettings, triples: NDArray[np.int32], entities: int) -> NDArray[np.float32]:
    """Return (entities, dimension) vectors of unit length. An entity with no edges gets zeros."""
    vectors = np.zeros((entities, settings.dimension), np.float32)
    connected, ends = np.unique(triples[:, ::2], return_inverse=True)
    if len(connected) < 2:
        return vectors
    # PyKEEN makes its folders on import, by default in the user's home.
    with tempfile.TemporaryDirectory() as home:
        os.environ["PYKEEN_HOME"] = home
        learned = _train(settings, np.column_stack([ends[:, 0], triples[:, 1], ends[:, 1]]))
    vectors[connected] = learned / np.linalg.norm(learned, axis=1, keepdims=True)
    return vectors


def build_model(settings: EmbeddingSettings, factory: Any) -> Any:
    """Return the model as its paper defines it, scoring by the L2 norm."""
    from pykeen import models
    from pykeen.losses import MarginRankingLoss

    options = {
        "TransE": {"scoring_fct_norm": 2},
        "TransH": {},
        "TransR": {"scoring_fct_norm": 2, "relation_dim": settings.dimension},
        "TransD": {},
    }[settings.model]
    model = getattr(models, settings.model)(
        triples_factory=factory,
        embedding_dim=settings.dimension,
        loss=MarginRankingLoss(settings.margin),
        random_seed=settings.seed,
        **options,
    )
    if settings.model == "TransH":
        # PyKEEN stores (translation, normal) but scores (normal, translation).
        model.relation_representations = model.relation_representations[::-1]
    return model


def _train(settings: EmbeddingSettings, triples: NDArray[np.integer]) -> NDArray[np.float32]:
    import torch
    from pykeen.training import SLCWATrainingLoop
    from pykeen.triples import CoreTriplesFactory

    factory = CoreTriplesFactory.create(torch.from_numpy(triples.astype(np.int64)))
    model = build_model(settings, factory)
    loop = SLCWATrainingLoop(
        model=model,
        triples_factory=factory,
        optimizer=torch.optim.Adam(model.get_grad_params(), lr=settings.learning_rate, fused=True),
        negative_sampler_kwargs={"num_negs_per_pos": settings.negatives},
        automatic_memory_optimization=False,
    )
    gc.freeze()  # PyKEEN collects garbage after every epoch, which would otherwise take half its time.
    try:
        batch_size = int(np.clip(len(triples) // _LEAST_BATCHES, 1, _LARGEST_BATCH))
        loop.train(factory, settings.epochs, batch_size, use_tqdm=False, pin_memory=False)
    finally:
        gc.unfreeze()
    return model.entity_representations[0]().detach().numpy()
