"""The neural engine's files in a model folder."""

from dataclasses import fields
from pathlib import Path

from safetensors import SafetensorError
from safetensors.torch import load_file, save
from torch import Tensor

from ..core.errors import ExonymError
from ..core.manifest import MANIFEST_FILE, Manifest, damaged_model, newer_model, write_manifest
from .engine import NeuralEngine
from .hardware import choose_device
from .network import Network
from .networks import build_network
from .presets import SHAPES
from .search import TorchSearcher
from .subwords import Subwords
from .transformer import Transformer

_WEIGHTS_FILE = "weights.safetensors"
SUBWORDS_FILE = "subwords.model"


def write_model(folder: Path, manifest: Manifest, weights: dict[str, Tensor], subwords: Subwords) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    # `save_file` would make the weights readable by their owner alone.
    (folder / _WEIGHTS_FILE).write_bytes(save(weights))
    (folder / SUBWORDS_FILE).write_bytes(subwords.model)
    write_manifest(folder, manifest)


def open_engine(folder: Path, manifest: Manifest, beam: int, device: str, compute_type: str) -> NeuralEngine:
    """Open a model folder for translating: a Transformer on a CPU in CTranslate2, and all else in torch."""
    if compute_type not in ("float32", "int8"):
        raise ExonymError(f'There is no compute type "{compute_type}". Choose "float32" or "int8".')
    chosen = choose_device("cpu" if device == "auto" and compute_type == "int8" else device)
    network, subwords = read_model(folder, manifest)
    network.to(chosen).eval()
    if isinstance(network, Transformer) and chosen.type == "cpu":
        from .serving import CompiledSearcher  # A machine that only trains need not have CTranslate2.

        search = CompiledSearcher(network, beam, compute_type)
    elif compute_type == "int8":
        raise ExonymError("Only a Transformer on a CPU can run in int8. Use float32.")
    else:
        search = TorchSearcher(network, beam)
    return NeuralEngine(network, subwords, manifest.architecture["max_length"], search)


def read_model(folder: Path, manifest: Manifest) -> tuple[Network, Subwords]:
    if manifest.engine not in SHAPES:
        raise newer_model(folder, f"the engine `{manifest.engine}`")
    kind = SHAPES[manifest.engine]
    if unknown := manifest.architecture.keys() - {field.name for field in fields(kind)}:
        raise newer_model(folder, f"the architecture option `{min(unknown)}`")
    try:
        shape = kind(**manifest.architecture)
    except (TypeError, ValueError) as error:
        raise damaged_model(folder / MANIFEST_FILE, error) from None
    try:
        subwords = Subwords((folder / SUBWORDS_FILE).read_bytes())
    except (OSError, RuntimeError) as error:
        raise damaged_model(folder / SUBWORDS_FILE, error) from None
    try:
        network = build_network(shape, len(subwords))
        network.load_state_dict(load_file(folder / _WEIGHTS_FILE))
    except (OSError, SafetensorError) as error:
        raise damaged_model(folder / _WEIGHTS_FILE, error) from None
    except (RuntimeError, TypeError):
        raise damaged_model(folder, "its weights, subwords and manifest do not belong together") from None
    return network, subwords
