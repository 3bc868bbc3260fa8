"""The phrase-based engine's files in a model folder. The arrays are mapped, not read."""

import shutil
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray
from pydantic import TypeAdapter, ValidationError

from ..core.atomic import replacing
from ..core.errors import ExonymError
from ..core.manifest import MANIFEST_FILE, Manifest, damaged_model, newer_model
from .endings import EndingModel, EndingTables
from .engine import STACK, PhraseEngine
from .features import STARTING_WEIGHTS
from .lexical import Droppable
from .model import PhraseModel, Target
from .ngrams import ClassModel, LanguageModel
from .paraphrases import ParaphraseTable
from .settings import PhraseSettings
from .table import PhraseTable

T = TypeVar("T")

_TARGET_FILE = "target.json"
_TABLE = [f"phrase-{column}.npy" for column in PhraseTable._fields]
_PARAPHRASES = [f"paraphrase-{column}.npy" for column in ParaphraseTable._fields]
_LANGUAGE = ["ngrams.npy", "ngram-histories.npy"]
_CLASSES = ["classes.npy", "class-ngrams.npy", "class-histories.npy"]
_TEXT_FILE = "target-text.npy"
_DROPPABLE_FILE = "droppable.json"
_SHARED = [_TARGET_FILE, _TEXT_FILE, _DROPPABLE_FILE, *_TABLE, *_LANGUAGE, *_CLASSES]
_FILES = [*_SHARED, *_PARAPHRASES]
_ENDINGS = ["endings.json", "ending-weights.npy"]


@dataclass(frozen=True)
class _Architecture:
    settings: PhraseSettings
    weights: dict[str, float]
    sizes: dict[str, int]
    """Each file's bytes, to detect files of two models mixed: compiled code does not check indices."""


def write_target(folder: Path, target: Target, text: NDArray[np.int32], language: LanguageModel) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / _TARGET_FILE).write_bytes(TypeAdapter(Target).dump_json(target))
    _write_columns(folder, [_TEXT_FILE, *_LANGUAGE], [(text, language.ngrams, language.histories)])


def write_classes(folder: Path, model: ClassModel) -> None:
    _write_columns(folder, _CLASSES, [(model.classes, model.language.ngrams, model.language.histories)])


def write_table(folder: Path, shards: Iterable[PhraseTable]) -> int:
    return _write_columns(folder, _TABLE, shards)


def write_paraphrases(folder: Path, paraphrases: ParaphraseTable) -> None:
    _write_columns(folder, _PARAPHRASES, [paraphrases])


def write_droppable(folder: Path, droppable: Droppable) -> None:
    (folder / _DROPPABLE_FILE).write_bytes(TypeAdapter(Droppable).dump_json(droppable))


def write_endings(folder: Path, endings: EndingModel) -> None:
    (folder / _ENDINGS[0]).write_bytes(TypeAdapter(EndingTables).dump_json(endings.tables))
    _write_columns(folder, _ENDINGS[1:], [(endings.weights,)])


def read_droppable(folder: Path) -> Droppable:
    return _read_json(folder / _DROPPABLE_FILE, Droppable)


def copy_tables(source: Path, folder: Path) -> None:
    """Copy the files that depend only on the corpus: all but the paraphrases."""
    folder.mkdir(parents=True)
    for name in _SHARED:
        shutil.copyfile(source / name, folder / name)


def describe(folder: Path, settings: PhraseSettings, weights: NDArray[np.float64]) -> dict[str, Any]:
    """Return the `architecture` of the model's manifest."""
    named = dict(zip(STARTING_WEIGHTS, weights.tolist(), strict=True))
    files = [*_FILES, *(name for name in _ENDINGS if (folder / name).exists())]
    return asdict(_Architecture(settings, named, {name: (folder / name).stat().st_size for name in files}))


def read_table(folder: Path) -> PhraseTable:
    return PhraseTable(*(_map(folder / name) for name in _TABLE))


def read_files(folder: Path, settings: PhraseSettings) -> PhraseModel:
    target = _read_json(folder / _TARGET_FILE, Target)
    ngrams, histories = (_map(folder / name) for name in _LANGUAGE)
    language = LanguageModel(ngrams, histories, len(target.words))
    of_words, ngrams, histories = (_map(folder / name) for name in _CLASSES)
    classes = ClassModel(of_words, LanguageModel(ngrams, histories, int(of_words.max()) + 1))
    paraphrases = ParaphraseTable._make(_map(folder / name) for name in _PARAPHRASES)
    return PhraseModel(
        settings, target, _map(folder / _TEXT_FILE), read_table(folder), language, classes, paraphrases
    )


def read_model(folder: Path, manifest: Manifest) -> tuple[PhraseModel, NDArray[np.float64]]:
    try:
        stored = TypeAdapter(_Architecture).validate_python(manifest.architecture)
    except ValidationError as error:
        raise damaged_model(folder / MANIFEST_FILE, error.errors()[0]["msg"]) from None
    known = {*STARTING_WEIGHTS, *(field.name for field in fields(PhraseSettings))}
    if unknown := {*stored.weights, *manifest.architecture["settings"]} - known:
        raise newer_model(folder, f"`{min(unknown)}`")
    endings = _ENDINGS if _ENDINGS[0] in stored.sizes else []
    for name in (*_FILES, *endings):
        if not (folder / name).is_file() or (folder / name).stat().st_size != stored.sizes.get(name):
            raise damaged_model(folder / name, "it is missing, cut short or from another model")
    weights = np.array([stored.weights.get(name, 0.0) for name in STARTING_WEIGHTS])
    model = read_files(folder, stored.settings)
    if endings:
        tables = _read_json(folder / endings[0], EndingTables)
        model = replace(model, endings=EndingModel(tables, _map(folder / endings[1])))
    return model, weights


def open_engine(folder: Path, manifest: Manifest, beam: int, device: str, compute_type: str) -> PhraseEngine:
    """Open a model folder for translating. The default beam of 4 stands for Moses's stack of 200."""
    if device not in ("auto", "cpu") or compute_type != "float32":
        raise ExonymError(
            "A phrase-based model runs on the CPU, in one way. Leave out the device and compute type."
        )
    return PhraseEngine(*read_model(folder, manifest), STACK * beam // 4)


def _write_columns(folder: Path, names: Sequence[str], parts: Iterable[Sequence[NDArray]]) -> int:
    """Append parts to .npy files, whose headers have room for any length. Return the first's length."""
    lengths = np.zeros(len(names), int)
    with ExitStack() as stack:
        scratches = [stack.enter_context(replacing(folder / name)) for name in names]
        files = [stack.enter_context(scratch.open("wb")) for scratch in scratches]
        for part in parts:
            lengths += list(map(len, part))
            for file, column, length in zip(files, part, lengths.tolist(), strict=True):
                file.seek(0)
                shape = (length, *column.shape[1:])
                npy.write_array_header_1_0(file, npy.header_data_from_array_1_0(column) | {"shape": shape})
                file.seek(0, 2)
                file.write(np.ascontiguousarray(column).data)
    return int(lengths[0])


def _read_json(path: Path, kind: type[T]) -> T:
    try:
        return TypeAdapter(kind).validate_json(path.read_bytes())
    except (OSError, ValidationError):
        raise damaged_model(path, "it holds no list of words") from None


def _map(path: Path) -> NDArray:
    try:
        return np.asarray(np.load(path, mmap_mode="r"))
    except (OSError, ValueError, EOFError) as error:
        raise damaged_model(path, error) from None
