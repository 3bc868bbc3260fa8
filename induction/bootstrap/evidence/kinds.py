"""The table of the kinds of evidence. Its order is that of the scorer's features."""

from collections.abc import Callable
from functools import partial

from ..bags.views import BagKind
from .bag_search import BagSearch
from .corpus import CorpusSeeds
from .interface import Evidence, EvidenceInputs
from .neighbours import Neighbours
from .paths import Paths
from .spellings import Spellings
from .values import Values

# Kinds that describe an entity as a bag of items. They share one search, where weak evidence adds up.
BAG_KINDS: tuple[BagKind, ...] = (
    Neighbours(),  # First, so that its items have the numbers of the entities.
    Values(),
    Spellings(),
)

EVIDENCE: tuple[Callable[[EvidenceInputs], Evidence], ...] = (
    partial(BagSearch, kinds=BAG_KINDS),
    Paths,
    CorpusSeeds,
)


def prepare_evidence(inputs: EvidenceInputs) -> list[Evidence]:
    return [kind(inputs) for kind in EVIDENCE]
