import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager

import pytest

from exonym.core.progress import Progress
from exonym.servers.services import Services
from exonym.servers.settings import ServerSettings

PREAMBLE = """
import sys, time
from pathlib import Path
from exonym.core.progress import Progress
from exonym.servers.services import Services
from exonym.servers.settings import ServerSettings
services = Services(Path(sys.argv[1]), ServerSettings(), Progress())
"""


@pytest.fixture(scope="session")
def state_under():
    def state_under(folder):
        """Return a long and awkward path, under a folder that only its owner can enter."""
        folder.chmod(0o700)
        return folder / f"""it's "Köln" 東京 $HOME 100% {"long " * 20}x""" / ".exonym"

    return state_under


@pytest.fixture
def state(state_under, tmp_path):
    return state_under(tmp_path)


@pytest.fixture(scope="session")
def python_process():
    @contextmanager
    def python_process(code, state):
        """Run Python code, which has a `services` for the project in `state`, as a process of its own."""
        arguments = [sys.executable, "-c", PREAMBLE + code, state]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with subprocess.Popen(arguments, text=True, **pipes) as process:
            try:
                yield process
            finally:
                process.kill()

    return python_process


@pytest.fixture
def open_services(own_servers, state):
    with ExitStack() as stack:

        def open_(folder=state, progress=None, **settings):
            opened = Services(folder, ServerSettings(**settings), progress or Progress())
            stack.callback(opened.down)
            return stack.enter_context(opened)

        yield open_


@pytest.fixture
def command(open_services, python_process, state):
    """Starts processes for the test's project. They and their servers end with the test."""
    open_services()
    with ExitStack() as stack:
        yield lambda code: stack.enter_context(python_process(code, state))


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]
