"""Fetching a model's files from the Hugging Face Hub into the Hub's own cache."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from fnmatch import fnmatch
from pathlib import Path

from httpx2 import HTTPError
from huggingface_hub import HfApi, get_hf_file_metadata, hf_hub_url, snapshot_download
from huggingface_hub.errors import HfHubHTTPError

from ...core.errors import ExonymError
from ...core.progress import Progress

# No code, and no weights for other frameworks.
_SMALL_FILES = (
    "config.json",
    "generation_config.json",
    "tokenizer*.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "*vocab.json",
    "*.spm",
    "*.model",
)
_WEIGHTS = (
    ("model.safetensors",),
    ("model-*.safetensors", "model.safetensors.index.json"),
    ("pytorch_model*.bin", "pytorch_model.bin.index.json"),
)


class HubModel:
    """A model on the Hub, at one revision."""

    def __init__(self, name: str) -> None:
        self._name = name
        with _explained(name):
            info = HfApi().model_info(name)
        self._revision = info.sha
        self._licence = (info.card_data and info.card_data.license) or "not stated"
        files = [file.rfilename for file in info.siblings or () if "/" not in file.rfilename]
        self._small_files = _matching(files, _SMALL_FILES)
        self._weights = weight_files(files)
        if not self._weights:
            raise ExonymError(f"{name} has no weights for PyTorch. Choose another --base-model.")

    def fetch_small_files(self) -> Path:
        """Fetch what tells the model's family and languages, and return its folder."""
        return self._fetch(self._small_files)

    def fetch_weights(self, progress: Progress) -> Path:
        with _explained(self._name):
            urls = [hf_hub_url(self._name, file, revision=self._revision) for file in self._weights]
            size = sum(get_hf_file_metadata(url).size or 0 for url in urls)
        progress.warn(
            f"Downloading {self._name} from Hugging Face, once: {size / 1e6:,.0f} MB, "
            f"licence {self._licence}. --base-model chooses another."
        )
        return self._fetch(self._weights)

    def _fetch(self, files: list[str]) -> Path:
        with _explained(self._name):
            return Path(snapshot_download(self._name, revision=self._revision, allow_patterns=files))


def weight_files(files: Sequence[str]) -> list[str]:
    """Choose one set of weights: safetensors, if there are any."""
    return next(filter(None, (_matching(files, patterns) for patterns in _WEIGHTS)), [])


def _matching(files: Sequence[str], patterns: Sequence[str]) -> list[str]:
    return [file for file in files if any(fnmatch(file, pattern) for pattern in patterns)]


@contextmanager
def _explained(name: str) -> Iterator[None]:
    try:
        yield
    except HfHubHTTPError as error:
        raise ExonymError(
            f"Hugging Face did not give the model {name} (HTTP {error.response.status_code}), and no folder "
            "has that name. Check the name, set HF_TOKEN for a private model, or give another --base-model."
        ) from error
    except (HTTPError, OSError) as error:
        raise ExonymError(
            f"Could not fetch {name} from Hugging Face: {error}. Try again, or give a folder as --base-model."
        ) from error
