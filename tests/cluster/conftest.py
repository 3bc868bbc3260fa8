"""The topology of docker-compose.yml as processes: both databases, a head without CPUs and two workers."""

import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import psutil
import pytest

from exonym.core.progress import Progress
from exonym.servers.scratch import short_folder
from exonym.servers.services import Services
from exonym.servers.settings import ServerSettings


class Node:
    def __init__(self, address, options, command=()):
        self.address, self.folder = address, short_folder()
        arguments = [f"--node-ip-address={address}", f"--temp-dir={self.folder}", *options]
        arguments += [f"--object-store-memory={200 << 20}", "--", *command]
        self.log = self.folder / "node.log"
        with self.log.open("w") as log:
            launcher = [sys.executable, "-m", "exonym.servers.ray_node"]
            self.process = psutil.Popen([*launcher, *arguments], stdout=log, stderr=log)

    def wait_until_started(self):
        deadline = time.monotonic() + 120
        while not (self.folder / "ray_current_cluster").exists():
            assert self.process.poll() is None, self.log.read_text()
            assert time.monotonic() < deadline, self.log.read_text()
            time.sleep(0.1)

    def running(self, title):
        """Ray names each worker process after what it is running."""
        found = []
        for child in self._family():
            with suppress(psutil.NoSuchProcess):
                if "".join(child.cmdline()).startswith(f"ray::{title}"):
                    found.append(child)
        return found

    def close(self):
        """Kill all its processes at once, as the loss of a machine does."""
        for process in self._family():
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()
        shutil.rmtree(self.folder, ignore_errors=True)

    def _family(self):
        with suppress(psutil.NoSuchProcess):
            return [self.process, *self.process.children(recursive=True)]
        return []


class Cluster:
    def __init__(self, stack, addresses):
        self._stack, self._spare = stack, addresses[3]
        self.address = f"{addresses[0]}:6379"
        head = Node(addresses[0], ["--head", "--num-cpus=0", "--include-dashboard=false"])
        self.head = stack.enter_context(closing(head))
        head.wait_until_started()
        self.workers = [self._join(address, cpus=1) for address in addresses[1:3]]
        for worker in self.workers:
            worker.wait_until_started()

    def replace(self, index):
        self.workers[index].close()
        self.workers[index] = self._join(self.workers[index].address, cpus=1)

    def run_on_a_new_node(self, *command):
        """As the scheduler runs."""
        return self._join(self._spare, 0, command)

    def _join(self, address, cpus, command=()):
        # On one host, the nodes would compete for the same fixed ports.
        options = [f"--address={self.address}", f"--num-cpus={cpus}", "--dashboard-agent-listen-port=0"]
        options += ["--min-worker-port=0", "--max-worker-port=0"]
        return self._stack.enter_context(closing(Node(address, options, command)))


@pytest.fixture(scope="session", autouse=True)
def addresses():
    aliases = [found[0].address for name, found in psutil.net_if_addrs().items() if name.startswith("lo:")]
    if not aliases or Path("/proc/net/route").read_text().splitlines()[1:]:
        pytest.fail("These tests must have no route out. Run them with `make test-cluster`.", pytrace=False)
    return sorted(aliases)


@pytest.fixture(scope="session")
def cluster(addresses, tmp_path_factory):
    """This process is attached to it, and so is any command that a test runs."""
    with ExitStack() as stack:
        patch = stack.enter_context(pytest.MonkeyPatch.context())
        patch.setenv("RAY_AUTH_TOKEN", secrets.token_hex(32))
        patch.setenv("GLOO_SOCKET_IFNAME", "lo")  # The host's name may stand for an address outside.
        patch.setenv("RAY_worker_niceness", "0")
        patch.setenv("RAY_health_check_period_ms", "500")  # Or a lost node is noticed after 15 s.
        started = Cluster(stack, addresses)
        patch.setenv("EXONYM_RAY_ADDRESS", started.address)
        stack.enter_context(Services(tmp_path_factory.mktemp("driver"), ServerSettings(), Progress())).ray()
        yield started


@pytest.fixture(scope="session")
def exonym():
    """Runs a command as a process of its own, with changes to the environment."""

    def run(*arguments, **variables):
        command = [sys.executable, "-m", "exonym", *arguments]
        return subprocess.run(
            command, env=os.environ | variables, capture_output=True, text=True, timeout=300
        )

    return run
