from pathlib import Path

import pytest


@pytest.fixture
def project(tmp_path, cities, shared_servers, ray_started, recorder):
    project = cities(tmp_path)
    project._progress = recorder
    with project:
        yield project


@pytest.fixture
def training_in_process(ray_started, monkeypatch):
    """Runs the real training loop here, without the half dozen processes that Ray Train starts for a job.

    For tests of what is learnt. Gives the function that it replaces.
    """
    import ray
    import torch

    from exonym.jobs.training.ray import trainer
    from exonym.nmt.training import train

    def run_here(name, job, placement, work, step):
        Path(placement.storage, name).mkdir(exist_ok=True)  # The caller deletes the run's folder.
        job = ray.get(ray.put(job))  # As a worker gets it: pickled, with read-only arrays.
        return train(
            job.data, job.recipe, job.settings, torch.device("cpu"), resume=job.start, until=job.until
        )

    with_ray_train = trainer.run_training
    monkeypatch.setattr(trainer, "run_training", run_here)
    return with_ray_train
