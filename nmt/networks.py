"""Building the network that an architecture describes."""

from .network import Network
from .presets import Architecture, Shape
from .recurrent import Recurrent
from .transformer import Transformer


def build_network(shape: Shape, vocabulary_size: int, dropout: float = 0.0) -> Network:
    if isinstance(shape, Architecture):
        return Transformer(shape, vocabulary_size, dropout)
    return Recurrent(shape, vocabulary_size, dropout)
