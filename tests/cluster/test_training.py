import random
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file

from exonym import ExonymError
from exonym.core.annotation import Example
from exonym.core.progress import Progress, Step
from exonym.nmt.learner import Learner
from exonym.nmt.preparation import TrainingCorpus, prepare
from exonym.nmt.presets import recipe_for
from exonym.nmt.process_group import ProcessGroup
from exonym.nmt.settings import TrainingSettings
from exonym.nmt.transformer import Transformer

CHANCE = random.Random(0)
LINES = [" ".join(CHANCE.choices("abcdefgh", k=CHANCE.randint(3, 8))) for _ in range(700)]
PAIRS = [Example(line, line.upper()) for line in LINES]
CORPUS = TrainingCorpus(PAIRS[:600], [], 1, PAIRS[600:])
SETTINGS = TrainingSettings(
    preset="tiny", minutes=None, steps=20, device="cpu", batch_tokens=256, learning_rate=3e-3, dropout=0
)
# A checkpoint at every step holds the workers back, so that they are still there to be disturbed.
SLOWLY = {"checkpoint_minutes": 1e-9}
ANOTHER_COMMAND = """
import sys
from pathlib import Path
from exonym.servers.ray.session import ray_session
from exonym.servers.ray.map import ray_map

with ray_session(Path(sys.argv[1]), sys.argv[2]):
    print(*ray_map(abs, [-1, -2, -3]))
"""


class Watcher(Progress):
    """Calls `act` once, from the thread that trains, when the workers report the step `at` or a later one."""

    def __init__(self, at=1, act=lambda: None):
        self.reported, self.at, self.act = [], at, act

    @contextmanager
    def step(self, title, total=None):
        watcher = self

        class Watched(Step):
            def __setattr__(self, name, value):
                super().__setattr__(name, value)
                if name == "note" and value.startswith("step"):
                    watcher.report(int(value.split()[1].replace(",", "")))

        self.last = Watched(title, total)
        yield self.last

    def report(self, step):
        self.reported.append(step)
        if self.act and step >= self.at:
            act, self.act = self.act, None
            act()


def train_in(place, watcher, **changes):
    """Return the dev loss of the model folder."""
    from exonym.jobs.training.ray.trainer import Training, train_model  # Only once Ray is set up.

    settings = replace(SETTINGS, storage=str(place / "shared"), **changes)
    training = Training("Train", settings, "f00d", place / "model", place / "work", watcher)
    assert train_model(training, CORPUS, ("en", "de"), {}).steps == settings.steps
    recipe = recipe_for(settings)
    _, data = prepare(CORPUS, recipe, place, Step(""))
    network = Transformer(recipe.architecture, data.vocabulary_size)
    learner = Learner(network, recipe, ProcessGroup(torch.device("cpu")))
    untrained = learner.validate(data.dev)
    network.load_state_dict(load_file(place / "model" / "weights.safetensors"))
    loss = learner.validate(data.dev)
    print(f"{settings.workers} workers: dev loss {loss:.5f}, untrained {untrained:.5f}")
    assert loss < 0.8 * untrained
    return loss


@pytest.fixture(scope="module")
def one_workers_loss(cluster, tmp_path_factory):
    return train_in(tmp_path_factory.mktemp("alone"), Watcher())


def test_two_workers_match_one_and_leave_room_for_another_command(cluster, one_workers_loss, tmp_path):
    def run_another_command():
        workers = [worker for node in cluster.workers for worker in node.running("RayTrainWorker")]
        assert [len(node.running("RayTrainWorker")) for node in cluster.workers] == [1, 1]
        # While they are suspended, the training cannot end and give its CPUs back.
        for worker in workers:
            worker.suspend()
        try:
            command = [sys.executable, "-c", ANOTHER_COMMAND, tmp_path, cluster.address]
            assert subprocess.check_output(command, text=True, timeout=60) == "1 2 3\n"
        finally:
            for worker in workers:
                worker.resume()

    watcher = Watcher(act=run_another_command)
    assert train_in(tmp_path, watcher, workers=2, **SLOWLY) == pytest.approx(one_workers_loss, rel=0.01)
    assert watcher.act is None
    assert "restarts" not in watcher.last.counts


def test_a_divergence_is_not_tried_again(cluster, tmp_path):
    watcher = Watcher()
    with pytest.raises(ExonymError, match=r"^Training diverged"):
        train_in(tmp_path, watcher, workers=2, learning_rate=1e30)
    assert "restarts" not in watcher.last.counts


def test_training_outlives_a_workers_whole_node(cluster, one_workers_loss, tmp_path):
    def lose_a_node():
        assert cluster.workers[1].running("RayTrainWorker")
        assert list((tmp_path / "shared").rglob("checkpoint.safetensors"))
        cluster.replace(1)

    watcher = Watcher(at=8, act=lose_a_node)
    assert train_in(tmp_path, watcher, workers=2, **SLOWLY) == pytest.approx(one_workers_loss, rel=0.01)
    assert watcher.last.counts["restarts"] >= 1
    assert watcher.reported.count(1) == 1, "it began again, and not at a checkpoint"
