"""Translating text with a trained network."""

from collections.abc import Sequence

import numpy as np
import torch

from .batches import cut_batches
from .dataset import Sentences
from .hardware import computing_in
from .network import Network
from .search import beam_search
from .subwords import Subwords

_BATCH_TOKENS = {"cpu": 8192, "cuda": 32_768}
"""Source tokens times the beam."""


class NeuralEngine:
    def __init__(
        self, network: Network, subwords: Subwords, max_length: int, beam: int, device: torch.device
    ) -> None:
        self._network = network.to(device).eval()
        self._subwords, self._max_length, self._beam, self._device = subwords, max_length, beam, device

    def fits(self, sentence: str) -> bool:
        return len(self._subwords.encode([sentence])[0]) <= self._max_length

    def translate(self, sentences: Sequence[str]) -> list[str]:
        source = Sentences.pack(self._subwords.encode(sentences))
        lengths = source.lengths()
        translations = [""] * len(sentences)
        tokens = _BATCH_TOKENS[self._device.type] // self._beam
        # In 16 bits, rounding would make a translation depend on the rest of its batch.
        with computing_in(torch.float32, self._device):
            for rows in cut_batches(np.argsort(lengths, kind="stable"), lengths, tokens):
                batch = torch.from_numpy(source.padded(rows)).to(self._device)
                for row, ids in zip(rows, beam_search(self._network, batch, self._beam), strict=True):
                    translations[row] = self._subwords.decode(ids)
        return translations
