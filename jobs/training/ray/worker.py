"""What each Ray Train worker runs."""

import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ray
import ray.train
import torch
from ray.train.torch import get_device
from ray.util.queue import Queue
from torch import distributed

from ....nmt.checkpoint import Checkpoint, load_checkpoint, save_checkpoint
from ....nmt.hardware import limit_kernel_caches
from ....nmt.preparation import TrainingData
from ....nmt.presets import BaseRecipe
from ....nmt.settings import TrainingSettings
from ....nmt.training import Report, train


@dataclass(frozen=True)
class TrainJob:
    data: TrainingData
    recipe: BaseRecipe
    settings: TrainingSettings
    start: Checkpoint | None
    until: float
    """The share of the budget at which to stop."""


@dataclass(frozen=True)
class WorkerConfig:
    job: "ray.ObjectRef[Any]"
    """Workers on one machine share its arrays without copying them."""
    threads: int
    reports: Queue
    """Takes the share of the budget spent and a line of text. A `Report` would make it import torch."""
    rendezvous: Path | None
    """The file through which workers on one machine find each other."""


def run_worker(config: WorkerConfig) -> None:
    context, device = ray.train.get_context(), get_device()
    rank, workers = context.get_world_rank(), context.get_world_size()
    torch.set_num_threads(config.threads)
    limit_kernel_caches()
    if device.type == "cuda":
        torch.cuda.set_device(device)
    if config.rendezvous and workers > 1:
        store = distributed.FileStore(str(config.rendezvous), workers)  # pyright: ignore[reportPrivateImportUsage]
        backend = "nccl" if device.type == "cuda" else "gloo"
        distributed.init_process_group(backend, store=store, rank=rank, world_size=workers)

    def send_report(report: Report) -> None:
        if rank == 0:
            config.reports.put((report.budget_spent / job.until, _describe(report)))

    def store_checkpoint(checkpoint: Checkpoint) -> None:
        with tempfile.TemporaryDirectory() as folder:
            if rank == 0:
                save_checkpoint(checkpoint, Path(folder))
            saved = ray.train.Checkpoint.from_directory(folder) if rank == 0 else None
            ray.train.report({"steps": checkpoint.state.steps}, saved)

    job: TrainJob = ray.get(config.job)
    latest = ray.train.get_checkpoint()
    train(
        job.data,
        job.recipe,
        job.settings,
        device,
        resume=fetch_checkpoint(latest) if latest else job.start,
        until=job.until,
        on_report=send_report,
        on_checkpoint=store_checkpoint,
    )


def fetch_checkpoint(stored: ray.train.Checkpoint) -> Checkpoint:
    with stored.as_directory() as folder:
        return load_checkpoint(Path(folder))


def _describe(report: Report) -> str:
    state = report.state
    dev = "" if state.dev_loss is None else f", dev loss {state.dev_loss:.2f}"
    return f"step {state.steps:,}, loss {report.loss:.2f}{dev}, {report.tokens_per_second:,.0f} tokens/s"
