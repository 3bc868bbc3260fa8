"""One lossless BPE vocabulary for both languages."""

import io
from collections import Counter
from collections.abc import Iterable, Sequence

from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

PAD, UNKNOWN, START, END = range(4)
MARKERS = ("<name>", "<as>", "</name>", *(f"<reserved{number}>" for number in range(5)))
"""Control symbols for annotating the source. No text is ever encoded as one."""
FIRST_TEXT_ID = END + 1 + len(MARKERS)

_SPACE_SIGN = "\u2581"
_RAREST_CHARACTER = 1 / 2_000_000
# SentencePiece's BPE trainer aborts the process on a word of 65,536 characters.
_LONGEST_SAMPLE = 1000


class Subwords:
    """A SentencePiece model, applied to the text with a space put in front of it."""

    def __init__(self, model: bytes) -> None:
        self.model = model
        self._processor = SentencePieceProcessor()
        self._processor.LoadFromSerializedProto(model)
        self._space_sign = [self._processor.PieceToId(f"<0x{byte:02X}>") for byte in _SPACE_SIGN.encode()]

    def __len__(self) -> int:
        return self._processor.GetPieceSize()

    def encode(self, sentences: Sequence[str]) -> list[list[int]]:
        """The subword ids of each sentence, ending with `END`."""
        encoded = self._processor.Encode([" " + sentence for sentence in sentences])
        return [
            [*(self._encode_around_space_signs(sentence) if _SPACE_SIGN in sentence else ids), END]
            for sentence, ids in zip(sentences, encoded, strict=True)
        ]

    def decode(self, ids: Sequence[int]) -> str:
        return self._processor.Decode(list(ids)).removeprefix(" ")

    def _encode_around_space_signs(self, sentence: str) -> list[int]:
        # SentencePiece writes spaces as this sign, so a real one survives only as bytes.
        ids, *rest = self._processor.Encode((" " + sentence).split(_SPACE_SIGN))
        for part in rest:
            ids += self._space_sign + part
        return ids


def learn_subwords(sample: Iterable[str], merges: int, required: Iterable[str] = ()) -> Subwords:
    """Learn up to `merges` merges. Very rare characters are left to bytes, unless they are `required`."""
    sentences = [" " + sentence[:_LONGEST_SAMPLE] for sentence in sample]
    counts = Counter("".join(sentences))
    least = counts.total() * _RAREST_CHARACTER
    alphabet = {character for character, count in counts.items() if count >= least} | {" ", *required}
    blank_rare = dict.fromkeys(map(ord, counts.keys() - alphabet), " ")
    model = io.BytesIO()
    SentencePieceTrainer.Train(
        # The trainer's own `required_chars` aborts the process on a character that the sample lacks.
        sentence_iterator=iter([*(text.translate(blank_rare) for text in sentences), *sorted(alphabet)]),
        model_writer=model,
        model_type="bpe",
        vocab_size=FIRST_TEXT_ID + 256 + len(alphabet) + merges,
        hard_vocab_limit=False,
        character_coverage=1.0,
        byte_fallback=True,
        normalization_rule_name="identity",
        remove_extra_whitespaces=False,
        # Adding the space ourselves lets a part of a sentence be encoded without one.
        add_dummy_prefix=False,
        control_symbols=list(MARKERS),
        pad_id=PAD,
        unk_id=UNKNOWN,
        bos_id=START,
        eos_id=END,
        minloglevel=2,
    )
    return Subwords(model.getvalue())
