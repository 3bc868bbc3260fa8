"""Everything that training needs to carry on, in one safetensors file with a JSON header."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor

from ..core.atomic import replacing

_FILE = "checkpoint.safetensors"
_GROUPS = ("weights", "optimiser", "best_weights")


@dataclass(frozen=True)
class TrainState:
    """How far training has come."""

    steps: int = 0
    seconds: float = 0.0
    epoch: int = 0
    batches: int = 0
    """The batches done in this epoch."""
    dev_loss: float | None = None
    best_dev_loss: float | None = None
    validations_since_best: int = 0


@dataclass(frozen=True)
class Checkpoint:
    state: TrainState
    weights: dict[str, Tensor]
    optimiser: dict[str, Tensor]
    best_weights: dict[str, Tensor]
    """The weights with the lowest dev loss. Empty while no validation has chosen any."""

    @property
    def kept_weights(self) -> dict[str, Tensor]:
        return self.best_weights or self.weights


def save_checkpoint(checkpoint: Checkpoint, folder: Path) -> None:
    tensors = {
        f"{group}/{name}": tensor for group in _GROUPS for name, tensor in getattr(checkpoint, group).items()
    }
    with replacing(folder / _FILE) as scratch:
        save_file(tensors, scratch, {"position": json.dumps(asdict(checkpoint.state))})


def load_checkpoint(folder: Path) -> Checkpoint:
    groups: dict[str, dict[str, Tensor]] = {group: {} for group in _GROUPS}
    with safe_open(folder / _FILE, "pt") as file:
        for key in file.keys():  # noqa: SIM118 (the file is not iterable)
            group, _, name = key.partition("/")
            groups[group][name] = file.get_tensor(key)
    return Checkpoint(read_train_state(folder), **groups)


def read_train_state(folder: Path) -> TrainState:
    with safe_open(folder / _FILE, "pt") as file:
        return TrainState(**json.loads(file.metadata()["position"]))
