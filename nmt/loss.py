"""The output layer and the label-smoothed cross-entropy, computed together."""

from typing import Any, cast

import torch
from torch import Tensor
from torch.nn.functional import linear

from .batches import Batch
from .network import Trainable

# Logits are the largest array in training. On a CPU, this many at a time stay in the cache.
_LOGITS_AT_ONCE = {"cpu": 1 << 21, "cuda": 1 << 27}
# Each block reads the whole weight, so with a large vocabulary small blocks would wait for memory.
_MIN_ROWS = 128


def batch_loss(network: Trainable, batch: Batch, smoothing: float) -> Tensor:
    """The loss summed over the batch's target tokens. Padding never reaches the output layer."""
    states = network(batch.source, batch.previous).flatten(0, 1).index_select(0, batch.places)
    weight, bias = network.output_layer()
    arguments = (states, weight, bias, network.output_rows(batch.labels), smoothing, torch.is_grad_enabled())
    return cast(Tensor, _OutputLoss.apply(*arguments))


class _OutputLoss(torch.autograd.Function):
    """Takes each block of logits' gradient at once, so that none is kept for the backward pass."""

    @staticmethod
    def forward(
        ctx: Any,
        states: Tensor,
        weight: Tensor,
        bias: Tensor | None,
        labels: Tensor,
        smoothing: float,
        learn: bool,
    ) -> Tensor:
        """`states` is (tokens, width), `weight` (vocabulary, width) and `labels` (tokens,)."""
        kind = states.device.type
        precision = torch.get_autocast_dtype(kind) if torch.is_autocast_enabled(kind) else states.dtype
        loss = weight.new_zeros(())
        state_gradients = []
        weight_gradient = torch.zeros_like(weight) if learn and ctx.needs_input_grad[1] else None
        states, weight = states.to(precision), weight.to(precision)
        rows = max(_MIN_ROWS, _LOGITS_AT_ONCE[kind] // len(weight))
        for block, wanted in zip(states.split(rows), labels[:, None].split(rows), strict=True):
            log_probabilities = linear(block, weight, bias).log_softmax(1, dtype=loss.dtype)
            loss -= (1 - smoothing) * log_probabilities.gather(1, wanted).sum()
            loss -= smoothing / len(weight) * log_probabilities.sum()
            if learn:
                errors = log_probabilities.exp_().sub_(smoothing / len(weight))
                errors = errors.scatter_(1, wanted, errors.gather(1, wanted) - (1 - smoothing)).to(precision)
                state_gradients.append(errors @ weight)
                if weight_gradient is not None:
                    weight_gradient += errors.T @ block
        if learn:
            ctx.save_for_backward(torch.cat(state_gradients).to(loss.dtype), weight_gradient)
        return loss

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        state_gradient, weight_gradient = ctx.saved_tensors
        if weight_gradient is not None:
            weight_gradient = weight_gradient * gradients[0]
        return state_gradient * gradients[0], weight_gradient, None, None, None, None
