import os
import subprocess
import sys
from pathlib import Path

import pytest

from exonym.nmt.settings import TrainingSettings

NODE = [sys.executable, "-m", "exonym.servers.ray_node"]


@pytest.mark.parametrize(
    ("arguments", "token", "message"),
    [
        (["--head"], "", "set RAY_AUTH_TOKEN"),
        (["--head", "--node-ip-address=127.0.0.1"], "secret", "give --node-ip-address"),
        (["--address=nonsense"], "secret", "must be HOST:PORT"),
    ],
)
def test_a_node_that_is_set_up_wrongly_does_not_start(arguments, token, message):
    variables = os.environ | {"RAY_AUTH_TOKEN": token}
    done = subprocess.run([*NODE, *arguments], env=variables, capture_output=True, text=True, timeout=60)
    assert done.returncode == 2
    assert message in done.stderr


def test_no_node_looks_for_a_route_out(cluster):
    # Here such a look-up fails, and Ray says so.
    for node in (cluster.head, *cluster.workers):
        logs = [node.log, *filter(Path.is_file, (node.folder / "session_latest" / "logs").iterdir())]
        assert len(logs) > 1
        assert not [log for log in logs if b"external connectivity" in log.read_bytes()]
    assert (cluster.head.folder / "home" / "ray_bootstrap_config.yaml").exists()


def test_a_nodes_command_is_stopped_with_it(cluster, tmp_path):
    script = 'trap "touch $0/stopped; exit" TERM; kill $PPID; while sleep 0.1; do :; done'
    assert cluster.run_on_a_new_node("sh", "-c", script, tmp_path).process.wait(120) == 0
    assert (tmp_path / "stopped").exists()


@pytest.mark.parametrize(
    ("cpus", "workers", "each", "reserved"),
    [
        ([8], 1, 8, 7),
        ([0, 8, 8], 1, 8, 8),
        ([0, 8, 8], 2, 8, 7),
        ([4, 4], 7, 1, 1),
        ([4, 4], 8, 1, 0),
        ([1], 1, 1, 0),
    ],
)
def test_training_never_reserves_a_clusters_last_cpu(cluster, cpus, workers, each, reserved):
    from exonym.jobs.training.ray.resources import Node, place_workers

    nodes = [Node(count, 0, shared=True) for count in cpus]
    placement = place_workers(TrainingSettings(workers=workers, storage="/shared"), nodes, Path("work"))
    assert (placement.cpus_per_worker, placement.reserved_cpus) == (each, reserved)
