"""The public way to translate with a model folder."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import Any, Literal, Self

from ..core.annotation import Sentence
from ..core.errors import ExonymError
from ..core.manifest import Manifest, newer_model, read_manifest
from ..core.parallel import batched
from ..glossary.lexicon import Lexicon
from ..glossary.lexicon_files import LEXICON_FILE, read_lexicon
from ..glossary.linking import Linker
from ..glossary.matches import describe_link
from ..glossary.terms import read_terms
from .engines import ENGINES, Engine
from .splitting import join_pieces, split_line, split_sentences

# The engine sorts these by length, so more of them means less padding but a longer wait for the first.
_LINES_AT_ONCE = 512


class Translator:
    """Translates with the model in `folder`. It needs no project and no server.

    `glossary` is a .tsv, .csv, .tbx or .tmx file of your own terms, which win over the model's.
    `beam` is the number of hypotheses that the search keeps; 1 is greedy and fastest. The phrase-based
    engine keeps fifty times as many.
    A folder that is missing, damaged or written by a newer version raises `ExonymError`.
    """

    _newer_lexicon: Lexicon | None = None

    def __init__(
        self,
        folder: str | PathLike[str],
        *,
        glossary: str | PathLike[str] | None = None,
        beam: int = 4,
        device: Literal["auto", "cpu", "cuda"] = "auto",
        compute_type: Literal["float32", "int8"] = "float32",
    ) -> None:
        if beam < 1:
            raise ExonymError(f"The beam must be at least 1, not {beam}.")
        path = Path(folder)
        self._manifest = manifest = read_manifest(path)
        languages = self.source_language, self.target_language
        self._engine = engine = _engine_of(path, manifest)
        lexicon = (self._newer_lexicon or read_lexicon(path / LEXICON_FILE)) if manifest.takes_names else None
        if lexicon and lexicon.languages != languages:
            raise ExonymError(
                f"{path / LEXICON_FILE} is for other languages than the model. Export it again."
            )
        if glossary and not (lexicon or engine.takes_names_untrained):
            raise ExonymError(
                "This model has not learnt to copy names, so it cannot use a glossary. "
                "Use the enhanced model, trained on `bootstrap` pairs with a `copy_share` above 0."
            )
        terms = read_terms(Path(glossary), languages) if glossary else []
        self._decoder, convention = engine.open(path, manifest, beam, device, compute_type)
        if terms and convention and not lexicon:
            lexicon = Lexicon(languages, convention)
        self._link = Linker(lexicon.with_terms(terms)).link if lexicon else Sentence

    @classmethod
    def _with_lexicon(cls, folder: Path, lexicon: Lexicon | None, **options: Any) -> Self:
        """Open a model with a project's current glossary, if given, in place of the one in its folder."""
        translator = cls.__new__(cls)
        translator._newer_lexicon = lexicon
        translator.__init__(folder, **options)
        return translator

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
        return (result["translation"] for result in self.explain(lines))

    def explain(self, lines: Iterable[str]) -> Iterator[dict[str, Any]]:
        """Like `translate`, but yield each line's `translation` with the glossary `names` that it uses."""
        if isinstance(lines, str | bytes):
            raise TypeError("expected an iterable of lines; for one line, pass [line]")
        return (result for batch in batched(lines, _LINES_AT_ONCE) for result in self._translate_batch(batch))

    def _split(self, line: Sentence) -> list[Sentence]:
        sentences = split_sentences(line) if self._engine.one_sentence_at_a_time else [line]
        return [piece for sentence in sentences for piece in split_line(sentence, self._decoder.fits)]

    def _translate_batch(self, lines: list[str]) -> Iterator[dict[str, Any]]:
        linked = list(map(self._link, lines))
        split = list(map(self._split, linked))
        translated = iter(self._decoder.translate([piece for pieces in split for piece in pieces]))
        for line, pieces in zip(linked, split, strict=True):
            # A name that does not fit the model even alone is left to it.
            given = {link.name for piece in pieces for link in piece.links}
            yield {
                "translation": join_pieces(islice(translated, len(pieces)), self.target_language),
                "names": [
                    asdict(describe_link(line.text, link)) for link in line.links if link.name in given
                ],
            }


def _engine_of(folder: Path, manifest: Manifest) -> Engine:
    if manifest.engine not in ENGINES:
        raise newer_model(folder, f"the engine {manifest.engine!r}")
    return ENGINES[manifest.engine]
