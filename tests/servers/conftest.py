import socket
import subprocess
import sys
from contextlib import ExitStack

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


@pytest.fixture
def state(tmp_path):
    """A long and awkward path, under a folder that only its owner can enter."""
    tmp_path.chmod(0o700)
    return tmp_path / f"""it's "Köln" 東京 $HOME 100% {"long " * 20}x""" / ".exonym"


@pytest.fixture
def open_services(own_servers, state):
    with ExitStack() as stack:

        def open_(folder=state, progress=None, **settings):
            opened = Services(folder, ServerSettings(**settings), progress or Progress())
            stack.callback(opened.down)
            return stack.enter_context(opened)

        yield open_


@pytest.fixture
def command(open_services, state):
    """Runs Python code, which has a `services` for the same project, as a process of its own."""
    open_services()
    with ExitStack() as stack:

        def start(code):
            process = subprocess.Popen(
                [sys.executable, "-c", PREAMBLE + code, state],
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
            )
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        yield start


@pytest.fixture
def closed_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]
