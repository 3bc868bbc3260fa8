"""Telling a model's folder from its name on the Hub."""

import re
from pathlib import Path

from ...core.errors import ExonymError

_HUB_NAME = re.compile(r"(?:\w[\w.-]*/)?\w[\w.-]*", re.ASCII)


def local_folder(name: str) -> Path | None:
    """Return the folder that `name` is, or None if it is a name such as `google-t5/t5-small`."""
    path = Path(name).expanduser()
    if name and path.is_dir():
        return path.resolve()
    if path.is_file() or not _HUB_NAME.fullmatch(name):
        raise ExonymError(
            f"The base model {name!r} is neither a folder nor a name such as Helsinki-NLP/opus-mt-en-de."
        )
    return None
