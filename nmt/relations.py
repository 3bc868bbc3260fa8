"""The relation constraint of Lu, Zhang and Zong (CWMT 2018), reconstructed from its abstract.

For a triple (h, r, t) of the source graph, h + r should lie near t among the embeddings of the source
names, and with the same r among those of their translations. A name's embedding is its subwords' sum.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from .dataset import Sentences
from .subwords import END, Subwords

_WEIGHT = 0.1  # Beside a translation loss of 1 for each token.
_MARGIN = 1.0
_TRIPLES_PER_STEP = 128


@dataclass(frozen=True)
class Relations:
    names: Sequence[tuple[str, str]]
    """Each entity's source name and its translation."""
    triples: np.ndarray
    """(triples, 3) head, relation and tail; heads and tails index `names`."""


@dataclass(frozen=True)
class EncodedRelations:
    names: tuple[Sentences, Sentences]
    triples: np.ndarray


def encode_relations(relations: Relations, subwords: Subwords) -> EncodedRelations:
    source, target = (Sentences.pack(subwords.encode([pair[n] for pair in relations.names])) for n in (0, 1))
    return EncodedRelations((source, target), relations.triples)


class RelationConstraint(nn.Module):
    """The constraint's loss. It holds the relations' vectors, which only training needs."""

    def __init__(self, data: EncodedRelations, width: int) -> None:
        super().__init__()
        self._data = data
        self.vectors = nn.Parameter(torch.zeros(int(data.triples[:, 1].max()) + 1, width))

    def forward(self, embedding: nn.Embedding, generator: np.random.Generator) -> Tensor:
        """The two margin losses, on a sample of the triples and a corrupted copy of each."""
        true = self._data.triples[generator.integers(len(self._data.triples), size=_TRIPLES_PER_STEP)]
        ends = np.stack([true[:, ::2]] * 2)
        which = generator.integers(2, size=len(true))
        ends[1, np.arange(len(true)), which] = generator.integers(len(self._data.names[0]), size=len(true))
        device = self.vectors.device
        loss = self.vectors.new_zeros(())
        relations = self.vectors[torch.from_numpy(true[:, 1].astype(np.int64)).to(device)]
        for names in self._data.names:
            ids = torch.from_numpy(names.padded(ends.ravel())).to(device)
            vectors = normalize((embedding(ids) * (ids > END)[:, :, None]).sum(1)).view(*ends.shape, -1)
            near, far = (vectors[:, :, 0] + relations - vectors[:, :, 1]).norm(dim=-1)
            loss = loss + (_MARGIN + near - far).relu().mean()
        return _WEIGHT * loss
