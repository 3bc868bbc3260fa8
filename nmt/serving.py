"""Searching with CTranslate2, which runs a Transformer on a CPU several times as fast as torch."""

import tempfile
from collections.abc import Sequence
from typing import Any

import ctranslate2
import numpy as np
import torch
from ctranslate2.specs import TransformerSpec
from ctranslate2.specs.model_spec import visit_spec
from torch import nn

from .batches import batches_by_length
from .search import Ids, max_output_length
from .subwords import END, NEVER_WRITTEN, START, UNKNOWN
from .transformer import Transformer, sinusoids

_BATCH_TOKENS = 2048
"""The size of a batch, in source tokens times the beam."""


class CompiledSearcher:
    """A `Searcher` on CTranslate2. Its tokens are ids written out, so no text can pass for a control."""

    def __init__(self, model: Transformer, beam: int, compute_type: str) -> None:
        self._beam = beam
        self._positions = _positions(model)
        self.translator = load_translator(model, compute_type)

    def __call__(self, sources: Sequence[Ids], starts: Sequence[Ids]) -> list[list[int]]:
        limits = [
            max(max_output_length(len(source)), len(start) + 1)
            for source, start in zip(sources, starts, strict=True)
        ]
        pending = {}
        for rows in reversed(batches_by_length(list(map(len, sources)), _BATCH_TOKENS // self._beam)):
            source, start = ([list(map(str, side[row])) for row in rows] for side in (sources, starts))
            results = self.translator.translate_batch(
                source,
                start if any(start) else None,
                asynchronous=True,
                beam_size=self._beam,
                max_decoding_length=min(self._positions, max(limits[row] for row in rows)),
                suppress_sequences=[[str(token)] for token in NEVER_WRITTEN],
            )
            pending.update(zip(rows, results, strict=True))
        return [
            list(map(int, pending[row].result().hypotheses[0][: limit - 1]))
            for row, limit in enumerate(limits)
        ]


def load_translator(model: Transformer, compute_type: str) -> Any:
    """Convert a model, which takes a moment, so that a model folder need hold its weights only once."""
    spec = _spec(model)
    if compute_type == "int8":
        visit_spec(spec, _quantise)
    spec.validate()
    spec.optimize()
    threads = torch.get_num_threads()
    with tempfile.TemporaryDirectory() as folder:
        spec.save(folder)
        # A batch for each core beats all cores on one batch.
        translator = ctranslate2.Translator(
            folder,
            compute_type=compute_type,
            inter_threads=threads,
            intra_threads=1,
            max_queued_batches=-1,
        )
    torch.set_num_threads(threads)  # Loading sets OpenMP's count, which torch shares, to `intra_threads`.
    return translator


def _quantise(layer: Any, name: str, weights: Any) -> None:
    """Quantise weights to 7 bits: without VNNI, pairs of 8-bit products overflow their 16-bit sum."""
    if name.endswith("/weight"):
        largest = np.abs(weights).max(axis=1)
        layer.weight_scale = 63 / np.where(largest > 0, largest, 63)
        layer.weight = np.rint(weights * layer.weight_scale[:, None]).astype(np.int8)


def _positions(model: Transformer) -> int:
    """Return how many positions to encode: the longest output, with a long name forced in at its end."""
    return 2 * max_output_length(model.shape.max_length)


def _spec(model: Transformer) -> Any:
    shape = model.shape
    spec: Any = TransformerSpec.from_config((shape.encoder_layers, shape.decoder_layers), shape.heads)
    embedding = _array(model.embedding.weight)
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = embedding
    spec.decoder.projection.weight = embedding
    for stack, layers, norm in (
        (spec.encoder, model.encoder, model.encoder_norm),
        (spec.decoder, model.decoder, model.decoder_norm),
    ):
        stack.position_encodings.encodings = _array(sinusoids(torch.arange(_positions(model)), shape.width))
        _fill(stack.layer_norm, norm)
        for layer_spec, layer in zip(stack.layer, layers, strict=True):
            _fill_layer(layer_spec, layer)
    vocabulary = list(map(str, range(len(embedding))))
    spec.register_source_vocabulary(vocabulary)
    spec.register_target_vocabulary(vocabulary)
    spec.config.unk_token, spec.config.eos_token = str(UNKNOWN), str(END)
    spec.config.bos_token = spec.config.decoder_start_token = str(START)
    return spec


def _fill_layer(spec: Any, layer: Any) -> None:
    blocks = [
        (spec.self_attention.layer_norm, spec.self_attention.linear, "self_attention"),
        (spec.ffn.layer_norm, (spec.ffn.linear_0, spec.ffn.linear_1), "feed_forward"),
    ]
    if hasattr(spec, "attention"):
        blocks.append((spec.attention.layer_norm, spec.attention.linear, "cross_attention"))
    for norm, linears, name in blocks:
        _fill(norm, getattr(layer, f"{name}_norm"))
        for linear, module in zip(linears, getattr(layer, name).children(), strict=True):
            _fill(linear, module)


def _fill(spec: Any, module: Any) -> None:
    weights = _array(module.weight), _array(module.bias)
    if isinstance(module, nn.LayerNorm):
        spec.gamma, spec.beta = weights
    else:
        spec.weight, spec.bias = weights


def _array(tensor: torch.Tensor) -> Any:
    return tensor.detach().numpy()
