"""Making a new project."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from ...core.errors import ExonymError
from .file import CONFIG_FILE, write_config
from .schema import new_id

PathLike = str | os.PathLike[str]
Files = PathLike | Sequence[PathLike]


def create_project(
    folder: Path, languages: Sequence[str], files: Mapping[str, Mapping[str, Files]], seeds: PathLike | None
) -> None:
    """Write a config that holds a new id and what was given, and nothing else."""
    if (folder / CONFIG_FILE).exists():
        raise ExonymError(f"{folder} is already a project. Edit its {CONFIG_FILE}, or choose another folder.")
    config: dict[str, Any] = {"id": new_id(), "languages": list(languages)}
    for section, settings in files.items():
        for key, given in settings.items():
            if given:
                paths = [given] if isinstance(given, str | os.PathLike) else given
                config.setdefault(section, {})[key] = [_as_seen_from(folder, path) for path in paths]
    if seeds:
        config["seeds"] = {"file": _as_seen_from(folder, seeds)}
    try:
        write_config(folder, config)
    except OSError as error:
        raise ExonymError(f"{folder} cannot be written: {error.strerror}. Choose another folder.") from error


def _as_seen_from(folder: Path, file: PathLike) -> str:
    """Files inside the project move with it, so they are named relative to it."""
    path, root = Path(os.path.normpath(Path(file).absolute())), os.path.normpath(folder.absolute())
    if not path.is_file():
        raise ExonymError(f"{file} {'is not a file' if path.exists() else 'does not exist'}. Check the path.")
    return str(path.relative_to(root) if path.is_relative_to(root) else path)
