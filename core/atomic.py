"""Writing files and folders so that a reader, or a crash, never finds half of one."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path with the same suffixes, which becomes `path` if the block succeeds."""
    if path.is_char_device() or path.is_fifo():
        yield path
        return
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        yield scratch
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def is_scratch(path: Path) -> bool:
    """Whether a file has the name that `replacing` writes under, as one does that a kill has left behind."""
    return bool(re.match(r"\.\d+\.", path.name))


@contextmanager
def replacing_together(paths: Sequence[Path]) -> Iterator[list[Path]]:
    """Like `replacing`, for files that belong together: an old and a new one never stand side by side.

    A crash among the renames leaves files missing, which nobody can overlook, but never the first.
    """
    with ExitStack() as renames:
        scratches = [renames.enter_context(replacing(path)) for path in reversed(paths)]
        yield scratches[::-1]
        for path in filter(Path.is_file, paths[1:]):
            path.resolve().unlink()


@contextmanager
def replacing_folder(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder, which takes the place of `folder` if the block succeeds."""
    new, old = (folder.with_name(f".{folder.name}.{age}") for age in ("new", "old"))
    for leftover in (new, old):
        shutil.rmtree(leftover, ignore_errors=True)
    yield new
    # No portable call swaps two folders. A crash between these leaves the work to be finished again.
    with suppress(FileNotFoundError):
        folder.rename(old)
    new.rename(folder)
    shutil.rmtree(old, ignore_errors=True)
