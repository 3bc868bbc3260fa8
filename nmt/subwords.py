"""One lossless BPE vocabulary for both languages."""

import io
from collections import Counter
from collections.abc import Iterable, Sequence

from sentencepiece import SentencePieceProcessor, SentencePieceTrainer

PAD, UNKNOWN, START, END = range(4)
MARKERS = ("<name>", "<as>", "</name>", *(f"<reserved{number}>" for number in range(5)))
"""Control symbols for annotating names. No text is ever encoded as one."""
OPEN, AS, CLOSE = range(END + 1, END + 4)
FIRST_TEXT_ID = END + 1 + len(MARKERS)
NEVER_WRITTEN = [token for token in range(FIRST_TEXT_ID) if token not in (END, OPEN, CLOSE)]

_SPACE_SIGN = "\u2581"
_MIN_CHARACTER_SHARE = 1 / 2_000_000
# SentencePiece's BPE trainer aborts the process on a word of 65,536 characters.
_MAX_SENTENCE_CHARACTERS = 1000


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
        return self.encode_parts([[" " + sentence, END] for sentence in sentences])

    def encode_parts(self, sentences: Sequence[Sequence[str | int]]) -> list[list[int]]:
        """Encode sentences made of texts, which are taken as they are, and ids."""
        # SentencePiece writes spaces as a sign, so a real one survives only as bytes.
        texts = [t for parts in sentences for p in parts if isinstance(p, str) for t in p.split(_SPACE_SIGN)]
        encoded = iter(self._processor.Encode(texts, num_threads=-1 if len(texts) > 1000 else 1))

        def ids(part: str | int) -> list[int]:
            if isinstance(part, int):
                return [part]
            found = next(encoded)
            for _ in range(part.count(_SPACE_SIGN)):
                found += self._space_sign + next(encoded)
            return found

        return [[token for part in parts for token in ids(part)] for parts in sentences]

    def decode(self, ids: Sequence[int]) -> str:
        return self.decode_part(ids).removeprefix(" ")

    def decode_part(self, ids: Sequence[int]) -> str:
        return self._processor.Decode(list(ids))

    def continues(self, token: int, spaced: bool) -> bool:
        """Whether a subword goes on with the character before it or, in `spaced` text, with the word."""
        piece = self._processor.IdToPiece(token)
        if self._processor.IsByte(token):
            return spaced or 0x80 <= int(piece[1:-1], 16) < 0xC0
        return spaced and piece[0].isalnum()


def learn_subwords(sample: Iterable[str], merges: int, required: Iterable[str] = ()) -> Subwords:
    """Learn up to `merges` merges. Very rare characters are left to bytes, unless they are `required`."""
    sentences = [" " + sentence[:_MAX_SENTENCE_CHARACTERS] for sentence in sample]
    counts = Counter("".join(sentences))
    min_count = counts.total() * _MIN_CHARACTER_SHARE
    alphabet = {character for character, count in counts.items() if count >= min_count} | {" ", *required}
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
