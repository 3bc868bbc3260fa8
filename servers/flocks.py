"""File locks. The kernel drops one when its holder dies, and a copy of the file does not have it."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def locked(path: Path, shared: bool = False) -> Iterator[None]:
    with path.open("a+b") as file:
        fcntl.flock(file, fcntl.LOCK_SH if shared else fcntl.LOCK_EX)
        try:
            yield
        finally:
            # Closing is not enough while a forked child has the file open.
            fcntl.flock(file, fcntl.LOCK_UN)


def is_locked(path: Path, shared_counts: bool = True) -> bool:
    try:
        with path.open("r+b") as file:
            fcntl.flock(file, (fcntl.LOCK_EX if shared_counts else fcntl.LOCK_SH) | fcntl.LOCK_NB)
            fcntl.flock(file, fcntl.LOCK_UN)
    except FileNotFoundError:
        return False
    except BlockingIOError:
        return True
    return False
