"""Lexical constraints: repairing a translation so that it holds the names that it was given."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

import torch
from torch import Tensor

from ..core.annotation import Name
from .markup import join_at_names, split_at_names
from .network import Network
from .subwords import CLOSE, OPEN, START, Subwords

_IDEOGRAPH = "[\u3400-\u9fff]"


@dataclass(frozen=True)
class Draft:
    """A translation's subword ids, and the required names that it still lacks."""

    ids: list[int]
    missing: list[Name]


def repair(ids: Sequence[int], names: Sequence[Name], subwords: Subwords) -> Draft:
    """Rewrite the names that were copied badly or too often, and say which are not there at all."""
    parts = split_at_names(ids)
    if not names:
        return Draft(join_at_names(parts), [])
    texts = [subwords.decode_part(part) for part in parts]
    wanted = Counter(names)
    written = Counter[Name]()
    unmatched = []
    for place in range(1, len(parts), 2):
        if names[0].text.startswith(" ") and texts[place - 1][-1:].isalnum() and texts[place][:1].isalnum():
            texts[place] = " " + texts[place]
            (parts[place],) = subwords.encode_parts([[texts[place]]])
        fitting = [name for name in wanted - written if name.is_written_as(texts[place])]
        written.update(fitting[:1])
        unmatched += [] if fitting else [place]
    written.update(name for name in wanted - written for text in texts[::2] for _ in name.find(text))
    for place in unmatched:
        matcher = SequenceMatcher(b=texts[place])
        ranks = {}
        for name in wanted - written:
            matcher.set_seq1(name.text)
            ranks[name] = not written[name], matcher.ratio()
        if ranks:
            name = max(ranks, key=ranks.__getitem__)
            # The network has decided whether a space comes first: after a bracket none does.
            spaced = texts[place].startswith(" ") or not texts[place]
            form = name.form_ending_like(texts[place])
            (parts[place],) = subwords.encode_parts([[form if spaced else form.lstrip()]])
            written[name] += 1
    return Draft(join_at_names(parts), [name for name in wanted if not written[name]])


def encode_name(name: Name, subwords: Subwords) -> list[int]:
    return subwords.encode_parts([[OPEN, name.text, CLOSE]])[0]


def forced_prefix(name: Name, subwords: Subwords) -> list[int]:
    """Return as much of a name as can be forced on a search that may still have to inflect it."""
    if name.stem == name.text:
        return encode_name(name, subwords)
    # The stem's last subword may merge with the ending.
    return [OPEN, *subwords.encode_parts([[name.stem]])[0][:-1]]


def insertion_points(ids: Sequence[int], name: Name, subwords: Subwords) -> list[int]:
    """Return where a name could go without cutting a word or another name in two."""
    spaced = name.text.startswith(" ")
    inside = False
    places = []
    for place, token in enumerate(ids):
        if not (inside or (place and subwords.continues(token, spaced))):
            places.append(place)
        inside = token == OPEN or (inside and token != CLOSE)
    return [*places, len(ids)]


@torch.inference_mode()
def name_log_probabilities(network: Network, source: Tensor, output: Tensor) -> Tensor:
    """Return (rows, length + 1): the log-probability that a name starts at each place of padded outputs."""
    previous = torch.nn.functional.pad(output, (1, 0), value=START)
    return network.logits(network(source, previous)).log_softmax(-1)[:, :, OPEN]


def final_text(ids: Sequence[int], subwords: Subwords) -> str:
    """Drop the markers, and a name's last word where the network has written it again, as in 大連市市."""
    texts = [subwords.decode_part(part) for part in split_at_names(ids)]
    for place in range(1, len(texts), 2):
        for word in texts[place].split()[-1:]:
            again = rf"\s+{re.escape(word)}\b|(?={_IDEOGRAPH}){re.escape(word[-1])}(?!{_IDEOGRAPH})"
            texts[place + 1] = re.sub(rf"\A(?:{again})", "", texts[place + 1])
    return "".join(texts).removeprefix(" ")
