"""A network with its optimiser: one update, one validation."""

import math
from collections import defaultdict
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from .batches import batches_by_length, longer_side, make_batch
from .dataset import Pairs
from .hardware import computing_in, tokens_per_pass, training_precision
from .loss import batch_loss
from .network import Network, Trainable
from .presets import BaseRecipe
from .process_group import ProcessGroup
from .relations import RelationConstraint

_MAX_GRADIENT_NORM = 1.0
_MIN_RATE_SCALE = 1e-3


class Learner:
    def __init__(
        self,
        network: Trainable,
        recipe: BaseRecipe,
        group: ProcessGroup,
        constraint: RelationConstraint | None = None,
    ) -> None:
        self.network = network.to(group.device)
        self._constraint = constraint and constraint.to(group.device)
        self._recipe = recipe
        self._group = group
        self._precision = training_precision(group.device)
        self._tokens_per_pass = tokens_per_pass(group.device)
        parameters = [*network.parameters(), *(constraint.parameters() if constraint else ())]
        self._parameters = [parameter for parameter in parameters if parameter.requires_grad]
        parameter_groups = _parameter_groups(self._parameters, recipe)
        self._optimiser = torch.optim.AdamW(parameter_groups, betas=(0.9, 0.98), fused=True)
        self._scaler = torch.GradScaler(group.device.type, enabled=self._precision == torch.float16)

    def update(self, pairs: Pairs, rows: np.ndarray, tokens: int, learning_rate: float) -> Tensor:
        """Learn from a batch with `tokens` target tokens, and return this worker's summed loss."""
        group = self._group
        self.network.train()
        total = torch.zeros((), device=group.device)
        own_rows = rows[group.rank :: group.size]
        longest = max(pairs.source.lengths(rows).max(), pairs.target.lengths(rows).max())
        passes = min(len(own_rows), math.ceil(len(own_rows) * longest / self._tokens_per_pass))
        for part in range(passes):
            batch = make_batch(pairs, own_rows[part::passes], group.device)
            with computing_in(self._precision, group.device):
                loss = batch_loss(self.network, batch, self._recipe.label_smoothing)
            # Dividing by the whole batch's tokens makes the summed gradient the same for any group.
            self._scaler.scale(loss / tokens).backward()
            total += loss.detach()
        if self._constraint and group.rank == 0:
            assert isinstance(self.network, Network), "only our own networks are given relations"
            generator = np.random.default_rng(rows)
            self._scaler.scale(self._constraint(self.network.embedding, generator)).backward()
        if group.size > 1:
            self._all_reduce_gradients()
        for options in self._optimiser.param_groups:
            options["lr"] = learning_rate * options["rate_scale"]
        self._scaler.unscale_(self._optimiser)
        torch.nn.utils.clip_grad_norm_(self._parameters, _MAX_GRADIENT_NORM, foreach=True)
        self._scaler.step(self._optimiser)
        self._scaler.update()
        self._optimiser.zero_grad()
        return total

    @torch.no_grad()
    def validate(self, pairs: Pairs) -> float:
        """The cross-entropy for each target token, without smoothing."""
        group = self._group
        self.network.eval()
        total = torch.zeros((), device=group.device)
        batches = batches_by_length(longer_side(pairs), self._tokens_per_pass)
        with computing_in(self._precision, group.device):
            for rows in batches[group.rank :: group.size]:
                total += batch_loss(
                    self.network, make_batch(pairs, np.array(rows), group.device), smoothing=0.0
                )
        return group.all_reduce(total).item() / len(pairs.target.ids)

    def optimiser_state(self) -> dict[str, Tensor]:
        moments = self._optimiser.state_dict()["state"]
        state = {f"{index}.{name}": value for index in moments for name, value in moments[index].items()}
        if self._constraint:
            state["constraint.vectors"] = self._constraint.vectors.detach()
        scaler = self._scaler.state_dict()
        return state | {f"scaler.{name}": torch.from_numpy(np.array(value)) for name, value in scaler.items()}

    def restore(self, weights: dict[str, Tensor], optimiser_state: dict[str, Tensor]) -> None:
        self.network.load_trained_weights(weights)
        owners: dict[str, dict[str, Tensor]] = defaultdict(dict)
        for key, value in optimiser_state.items():
            owner, _, name = key.partition(".")
            owners[owner][name] = value.clone()
        if self._constraint:
            self._constraint.load_state_dict(owners.pop("constraint"))
        if scaler := owners.pop("scaler", None):
            self._scaler.load_state_dict({name: value.item() for name, value in scaler.items()})
        moments = {int(index): state for index, state in owners.items()}
        self._optimiser.load_state_dict(self._optimiser.state_dict() | {"state": moments})

    def _all_reduce_gradients(self) -> None:
        # A worker has no gradients when a batch has fewer rows than the group has workers.
        gradients = [torch.zeros_like(p) if p.grad is None else p.grad for p in self._parameters]
        flat = self._group.all_reduce(torch.cat([gradient.flatten() for gradient in gradients]))
        parts = flat.split([p.numel() for p in self._parameters])
        for parameter, part in zip(self._parameters, parts, strict=True):
            parameter.grad = part.view_as(parameter)


def _parameter_groups(parameters: list[nn.Parameter], recipe: BaseRecipe) -> list[dict[str, Any]]:
    """Group parameters by how the optimiser treats them. Checkpoints store its state in this order."""
    matrices = [parameter for parameter in parameters if parameter.dim() > 1]
    vectors = [parameter for parameter in parameters if parameter.dim() == 1]
    kinds = ((matrices, recipe.weight_decay), (vectors, 0.0))
    if not recipe.relative_steps:
        return [{"params": kind, "weight_decay": decay, "rate_scale": 1.0} for kind, decay in kinds]
    return [
        {"params": [parameter], "weight_decay": decay, "rate_scale": _rate_scale(parameter)}
        for kind, decay in kinds
        for parameter in kind
    ]


def _rate_scale(parameter: Tensor) -> float:
    """The relative step size of Adafactor (Shazeer and Stern, 2018)."""
    return max(_MIN_RATE_SCALE, parameter.detach().square().mean().sqrt().item())
