"""The neural engine's files in a model folder."""

from dataclasses import fields
from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor

from ..core.manifest import MANIFEST_FILE, Manifest, damaged_model, newer_model, write_manifest
from .engine import NeuralEngine
from .hardware import choose_device
from .presets import Architecture
from .subwords import Subwords
from .transformer import Transformer

ENGINE = "transformer"
_WEIGHTS_FILE = "weights.safetensors"
_SUBWORDS_FILE = "subwords.model"


def write_model(folder: Path, manifest: Manifest, weights: dict[str, Tensor], subwords: Subwords) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    # `save_file` would make the weights readable by their owner alone.
    (folder / _WEIGHTS_FILE).write_bytes(save(weights))
    (folder / _SUBWORDS_FILE).write_bytes(subwords.model)
    write_manifest(folder, manifest)


def open_engine(folder: Path, manifest: Manifest, beam: int, device: str) -> NeuralEngine:
    chosen = choose_device(device)
    if unknown := manifest.architecture.keys() - {field.name for field in fields(Architecture)}:
        raise newer_model(folder, f"the architecture option `{min(unknown)}`")
    try:
        shape = Architecture(**manifest.architecture)
    except (TypeError, ValueError) as error:
        raise damaged_model(folder / MANIFEST_FILE, error) from None
    try:
        subwords = Subwords((folder / _SUBWORDS_FILE).read_bytes())
    except (OSError, RuntimeError) as error:
        raise damaged_model(folder / _SUBWORDS_FILE, error) from None
    try:
        network = Transformer(shape, len(subwords))
        network.load_state_dict(load_file(folder / _WEIGHTS_FILE))
    except (OSError, SafetensorError) as error:
        raise damaged_model(folder / _WEIGHTS_FILE, error) from None
    except (RuntimeError, TypeError):
        raise damaged_model(folder, "its weights, subwords and manifest do not belong together") from None
    return NeuralEngine(network, subwords, shape.max_length, beam, chosen)
