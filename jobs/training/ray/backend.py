"""Ray Train's backend on one machine. The controller loads it, and starts seconds sooner without torch."""

from dataclasses import dataclass
from typing import Any

from ray.train.backend import Backend, BackendConfig


class _NoProcessGroup(Backend):
    share_cuda_visible_devices = True


@dataclass
class OneMachineConfig(BackendConfig):
    """Leaves the process group to the workers: the store that Ray would open listens on every interface."""

    backend: str | None = None
    """`TorchTrainer` fills this in."""

    @property
    def backend_cls(self) -> Any:
        return _NoProcessGroup
