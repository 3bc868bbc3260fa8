"""The replies that an endpoint has given, one file each, so that no request is paid for twice."""

import hashlib
import json
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from ...core.errors import ExonymError
from .protocol import Reply

_REPLY = TypeAdapter(Reply)


class ReplyCache:
    """A file is named by a hash of its request and appears whole, so processes share the folder unlocked."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        with self._explained():
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)

    def get(self, request: object) -> Reply | None:
        """A damaged file counts as none, and the next reply replaces it."""
        try:
            return _REPLY.validate_json(self._path(request).read_bytes())
        except (OSError, ValidationError):
            return None

    def put(self, request: object, reply: Reply) -> None:
        path = self._path(request)
        with self._explained():
            path.parent.mkdir(parents=True, exist_ok=True)
            descriptor, scratch = tempfile.mkstemp(prefix=".", dir=path.parent)
            with os.fdopen(descriptor, "wb") as file:
                file.write(_REPLY.dump_json(reply))
            Path(scratch).replace(path)

    def _path(self, request: object) -> Path:
        digest = hashlib.sha256(json.dumps(request, sort_keys=True).encode()).hexdigest()
        return self._folder / digest[:2] / f"{digest}.json"

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise ExonymError(
                f"The model's answers cannot be kept in {self._folder}: {error.strerror}. "
                "Set EXONYM_CACHE to a folder that you can write to, or EXONYM_LLM_CACHE=false."
            ) from None
