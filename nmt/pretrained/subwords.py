"""A converted model's subwords, without transformers."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable
from pathlib import Path

from sentencepiece import SentencePieceProcessor
from tokenizers import Tokenizer

from .files import CTRANSLATE2_PREFIX, SENTENCEPIECE_FILE, TOKENIZERS_FILE, ServingInfo

_BYTE = re.compile(r"<0x([0-9A-F]{2})>")


class Subwords:
    """Splits text into a model's tokens, and joins them again."""

    def __init__(
        self, split: Callable[[str], list[str]], vocabulary: Iterable[str], controls: Iterable[str]
    ) -> None:
        self.split = split
        self.controls = frozenset(controls)
        self._text_tokens = frozenset(vocabulary) - self.controls
        self._known: dict[str, bool] = {}

    def join(self, tokens: Iterable[str]) -> str:
        text = (token for token in tokens if token not in self.controls)
        data = (
            bytes.fromhex(byte[1]) if (byte := _BYTE.fullmatch(token)) else token.encode() for token in text
        )
        return " ".join(b"".join(data).decode(errors="ignore").replace("▁", " ").split())

    def knows(self, character: str) -> bool:
        """Whether the model can read and write a character, which may have accents."""
        if character not in self._known:
            tokens = self.split(character)
            kept = self.join(tokens)
            # Subwords are normalised. That suits "…" and "ﬁ", but turns m² into m2 and ™ into TM.
            is_symbol = unicodedata.category(character[0]) in ("No", "Nl", "So", "Sk", "Lm")
            same = kept == character if is_symbol else bool(kept)
            self._known[character] = character.isspace() or (same and self._text_tokens.issuperset(tokens))
        return self._known[character]


def read_subwords(folder: Path, info: ServingInfo) -> Subwords:
    vocabulary = json.loads((folder / f"{CTRANSLATE2_PREFIX}shared_vocabulary.json").read_bytes())
    return Subwords(_splitter(folder), vocabulary, info.controls)


def _splitter(folder: Path) -> Callable[[str], list[str]]:
    if not (folder / TOKENIZERS_FILE).exists():
        return SentencePieceProcessor(model_proto=(folder / SENTENCEPIECE_FILE).read_bytes()).encode_as_pieces  # pyright: ignore
    tokeniser = Tokenizer.from_file(str(folder / TOKENIZERS_FILE))
    tokeniser.no_truncation()
    tokeniser.no_padding()

    def split(text: str) -> list[str]:
        ids = tokeniser.encode(text, add_special_tokens=False).ids
        return [tokeniser.id_to_token(number) or "" for number in ids]

    return split
