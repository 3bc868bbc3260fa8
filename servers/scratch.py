"""Folders for Unix sockets, whose paths are limited to about 100 bytes."""

import re
import tempfile
from pathlib import Path


def short_folder() -> Path:
    """Make a folder that only its owner can enter, with a short path of plain characters."""
    plain = re.fullmatch(r"[\w/.-]{1,20}", tempfile.gettempdir(), re.ASCII)
    return Path(tempfile.mkdtemp(prefix="exo-", dir=None if plain else "/tmp"))
