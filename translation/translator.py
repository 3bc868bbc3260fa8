"""The public way to translate with a model folder."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import islice
from os import PathLike, fspath
from pathlib import Path
from typing import Any, Literal, Self

from ..core.annotation import Sentence
from ..core.errors import ExonymError
from ..core.languages import language_pair
from ..core.manifest import Decoder, Manifest, newer_model, read_manifest
from ..core.parallel import batched
from ..corpus.convention import Convention
from ..corpus.tokens import Tokeniser
from ..glossary.lexicon import Lexicon
from ..glossary.lexicon_files import LEXICON_FILE, read_lexicon
from ..glossary.linking import Linker
from ..glossary.matches import describe_link
from ..glossary.terms import read_terms
from .engines import ENGINES, Engine, engine_named
from .engines.base import EngineSetup
from .memory import TranslationMemory
from .splitting import join_pieces, split_line, split_sentences

# The engine sorts these by length, so more of them means less padding but a longer wait for the first.
_LINES_AT_ONCE = 512


@dataclass(frozen=True)
class ProjectContext:
    """What a project adds to a model."""

    lexicon: Lexicon | None = None
    """The current glossary, which takes the place of a model's own."""
    memory: TranslationMemory = field(default_factory=TranslationMemory)
    settings: Any = None
    """The engine's `settings_section`."""


class Translator:
    """Translates with the model in `folder`. It needs no project and no server.

    `glossary` is a .tsv, .csv, .tbx or .tmx file of your own terms, which win over the model's.
    `beam` is the number of hypotheses that the search keeps; 1 is greedy and fastest. The phrase-based
    engine keeps fifty times as many.
    A folder that is missing, damaged or written by a newer version raises `ExonymError`.
    """

    _context = ProjectContext()

    def __init__(
        self,
        folder: str | PathLike[str],
        *,
        glossary: str | PathLike[str] | None = None,
        beam: int = 4,
        device: Literal["auto", "cpu", "cuda"] = "auto",
        compute_type: Literal["float32", "int8"] = "float32",
    ) -> None:
        _check_beam(beam)
        path = Path(folder)
        manifest = read_manifest(path)
        languages = manifest.source_language, manifest.target_language
        engine = _engine_of(path, manifest)
        lexicon = (
            (self._context.lexicon or read_lexicon(path / LEXICON_FILE)) if manifest.takes_names else None
        )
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
        decoder, convention = engine.open(path, manifest, beam, device, compute_type)
        if convention and not lexicon:
            lexicon = Lexicon(languages, convention)
        self._start(engine, decoder, languages, lexicon and lexicon.with_terms(terms))

    @classmethod
    def untrained(
        cls,
        engine: str,
        languages: Sequence[str],
        *,
        base_model: str | PathLike[str] | None = None,
        endpoint: str | None = None,
        glossary: str | PathLike[str] | None = None,
        beam: int = 4,
        device: Literal["auto", "cpu", "cuda"] = "auto",
        compute_type: Literal["float32", "int8"] = "float32",
    ) -> Self:
        """Translate with a model that someone else has trained, and your `glossary`.

        `base_model` names the model, and `endpoint` is the URL of the server that runs it, if one does.
        """
        return cls._in_project(ProjectContext())._open_untrained(
            engine, languages, base_model, endpoint, glossary, beam, device, compute_type
        )

    @classmethod
    def _in_project(cls, context: ProjectContext) -> Self:
        """Return a translator that `__init__` or `_open_untrained` has yet to open."""
        translator = cls.__new__(cls)
        translator._context = context
        return translator

    def _open_untrained(
        self,
        name: str,
        languages: Sequence[str],
        base_model: str | PathLike[str] | None = None,
        endpoint: str | None = None,
        glossary: str | PathLike[str] | None = None,
        beam: int = 4,
        device: str = "auto",
        compute_type: str = "float32",
    ) -> Self:
        _check_beam(beam)
        engine = engine_named(name)
        pair = language_pair(languages)
        # Such a model writes ordinary text, however the project's corpus is written.
        as_written = Convention(Tokeniser(pair[1]), segmented=False, escaped=False, lower_case=False)
        lexicon = replace(self._context.lexicon or Lexicon(pair, as_written), convention=as_written)
        lexicon = lexicon.with_terms(read_terms(Path(glossary), pair) if glossary else [])
        model = None if base_model is None else fspath(base_model)
        memory, settings = self._context.memory, self._context.settings
        setup = EngineSetup(pair, model, endpoint, beam, device, compute_type, lexicon, memory, settings)
        self._start(engine, engine.open_untrained(setup), pair, lexicon)
        return self

    def _start(
        self, engine: Engine, decoder: Decoder, languages: tuple[str, str], lexicon: Lexicon | None
    ) -> None:
        self._engine = engine
        self._decoder = decoder
        self._languages = languages
        self._lexicon = lexicon
        self._link = Linker(lexicon).link if lexicon and lexicon.terms else Sentence

    @property
    def source_language(self) -> str:
        return self._languages[0]

    @property
    def target_language(self) -> str:
        return self._languages[1]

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


def _check_beam(beam: int) -> None:
    if beam < 1:
        raise ExonymError(f"The beam must be at least 1, not {beam}.")


def _engine_of(folder: Path, manifest: Manifest) -> Engine:
    if manifest.engine not in ENGINES:
        raise newer_model(folder, f"the engine {manifest.engine!r}")
    return ENGINES[manifest.engine]
