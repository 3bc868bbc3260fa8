"""The public way to translate with a model folder."""

from collections.abc import Iterable, Iterator
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Literal

from ..core.errors import ExonymError
from ..core.manifest import Engine, newer_model, read_manifest
from ..core.parallel import batched
from ..nmt.folder import ENGINE, open_engine
from .splitting import join_pieces, split_line

# The engine sorts these by length, so more of them means less padding but a longer wait for the first.
_LINES_AT_ONCE = 512


class Translator:
    """Translates with the model in `folder`. It needs no project and no server.

    `beam` is the number of hypotheses that the search keeps; 1 is greedy and fastest.
    A folder that is missing, damaged or written by a newer version raises `ExonymError`.
    """

    def __init__(
        self, folder: str | PathLike[str], *, beam: int = 4, device: Literal["auto", "cpu", "cuda"] = "auto"
    ) -> None:
        if beam < 1:
            raise ExonymError(f"The beam must be at least 1, not {beam}.")
        path = Path(folder)
        self._manifest = read_manifest(path)
        if self._manifest.engine != ENGINE:
            raise newer_model(path, f"the engine `{self._manifest.engine}`")
        self._engine: Engine = open_engine(path, self._manifest, beam, device)

    @property
    def source_language(self) -> str:
        return self._manifest.source_language

    @property
    def target_language(self) -> str:
        return self._manifest.target_language

    def translate(self, lines: Iterable[str]) -> Iterator[str]:
        """Yield one line, without a line break, for each of `lines`, in order.

        Lines are read a few hundred ahead, so call this once for each line where someone waits for it.
        A blank line gives an empty one. A line too long for the model is translated in pieces.
        """
        if isinstance(lines, str | bytes):
            raise TypeError("translate() takes an iterable of lines; for one line, pass [line]")
        return (output for batch in batched(lines, _LINES_AT_ONCE) for output in self._translate_batch(batch))

    def _translate_batch(self, lines: list[str]) -> list[str]:
        split = [split_line(line, self._engine.fits) for line in lines]
        translated = iter(self._engine.translate([piece for pieces in split for piece in pieces]))
        return [join_pieces(islice(translated, len(pieces)), self.target_language) for pieces in split]
