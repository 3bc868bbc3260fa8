"""A server process that can outlive the command that started it, and be found again."""

import fcntl
import json
import signal
import subprocess
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import psutil

from ...core.atomic import replacing
from ...core.errors import ExonymError
from ..flocks import is_locked
from ..signals import uninterrupted

_STOP_SECONDS = 120


@dataclass(frozen=True)
class Launch:
    """How to start a server."""

    command: Sequence[str | Path]
    environment: dict[str, str]
    endpoint: str
    """Where the server listens. It is in the command too, which tells the server from a reused pid."""


@dataclass(frozen=True)
class ServerRecord:
    """What `server.json` says of the server that was started last."""

    pid: int
    endpoint: str
    folder: str
    kept: bool = False
    """Set by `exonym up`."""


class Daemon:
    """A server's process. It inherits a lock on a file in `folder`, so a held lock means that it is alive."""

    def __init__(self, name: str, folder: Path, stop_signal: signal.Signals) -> None:
        self.log = folder / "server.log"
        self._name = name
        self._folder = folder
        self._stop_signal = stop_signal
        self._lock = folder / "server.lock"
        self._record = folder / "server.json"

    def alive(self) -> bool:
        return is_locked(self._lock, shared_counts=False)

    def last_record(self) -> ServerRecord | None:
        try:
            return ServerRecord(**json.loads(self._record.read_text()))
        except (FileNotFoundError, ValueError, TypeError):
            return None

    def running(self) -> ServerRecord | None:
        """The record of the server, if it runs where this process can reach it."""
        record = self.last_record()
        # A command line reads as empty for a moment while a launcher becomes the server.
        for _ in range(10):
            if record is None or not self.alive():
                break
            with suppress(psutil.Error):
                if record.endpoint in " ".join(psutil.Process(record.pid).cmdline()):
                    return record
            time.sleep(0.02)
        return None

    def start(self, launch: Launch) -> ServerRecord:
        with uninterrupted(), self._lock.open("ab") as lock, self.log.open("wb") as log:
            fcntl.flock(lock, fcntl.LOCK_EX)
            process = subprocess.Popen(
                launch.command,
                env=launch.environment,
                cwd="/",
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[lock.fileno()],
                # Another command may be using it when this one gets a Ctrl-C.
                start_new_session=True,
            )
            threading.Thread(target=process.wait, daemon=True).start()
            try:
                return self._write(ServerRecord(process.pid, launch.endpoint, str(self._folder)))
            except OSError:
                process.kill()
                raise

    def keep(self, kept: bool) -> None:
        if record := self.running():
            self._write(replace(record, kept=kept))

    def stop(self) -> None:
        began = time.monotonic()
        # The signal is repeated because a server that is still starting can miss it.
        while record := self.running():
            overdue = time.monotonic() - began >= _STOP_SECONDS
            with suppress(psutil.NoSuchProcess):
                psutil.Process(record.pid).send_signal(signal.SIGKILL if overdue else self._stop_signal)
            self._wait_for_exit(1)
        # The children of a killed server take a moment to notice.
        if not self._wait_for_exit(5):
            raise ExonymError(
                f"{self._name} in {self._folder} is in use by a process that cannot be seen from here, "
                "perhaps on another machine or in a container. Run `exonym down` there."
            )

    def _wait_for_exit(self, seconds: float) -> bool:
        deadline = time.monotonic() + seconds
        while self.alive():
            if time.monotonic() > deadline:
                return False
            time.sleep(0.02)
        return True

    def _write(self, record: ServerRecord) -> ServerRecord:
        with replacing(self._record) as scratch:
            scratch.write_text(json.dumps(asdict(record)))
        return record
