"""Writing a tuned model's folder.

It is flat, and holds the manifest, the Hugging Face files, and those of `files.py`. In the manifest's
`architecture`, `copies_names` says that the model has learnt to copy names that are written into the source
in place of their mentions. `takes_names` says, as for any engine, that the folder has a glossary.
"""

from pathlib import Path
from typing import Any

from ...core.manifest import Manifest, write_manifest
from .checkpoint import Checkpoint
from .conversion import convert


def write_model(folder: Path, manifest: Manifest, checkpoint: Checkpoint, network: Any) -> None:
    """Write a tuned network, which is in float32 on the CPU, with the subwords of its base model."""
    network.save_pretrained(folder)
    checkpoint.tokeniser.save_pretrained(folder)
    convert(checkpoint, network, folder)
    write_manifest(folder, manifest)
