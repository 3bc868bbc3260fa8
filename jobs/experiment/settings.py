"""Which systems an experiment compares, and what it sweeps."""

from dataclasses import dataclass
from typing import Any, get_args

from ...core.checks import require_positive, require_share
from ...graph.settings import EmbeddingModel
from ...nmt.presets import SHAPES
from ...translation.engines import ENGINES, engine_named

_PUBLISHED = tuple(
    engine + graphs for engine in ("rnn", "transformer") for graphs in ("", "+TransE", "+TransH", "+TransR")
)
_SYSTEMS = (*_PUBLISHED, "transformer+RC", "transformer+RC+TransE", "transformer+pseudo", "transformer+names")
_NETWORKS = tuple(SHAPES)
_OURS = ("pseudo", "names")
_PHRASE = ("lattice", "paraphrases", "names")


@dataclass(frozen=True)
class System:
    """An engine, then `+RC` for the relation constraint, then what it takes from the graphs.

    An embedding model's name stands for the published method with it. `pseudo` is pseudo pairs from
    `bootstrap`, and `names` adds names to copy, as `exonym train` does. `phrase` takes its paraphrases
    as a `lattice` or as tuned features (`paraphrases`), and `names` adds the glossary and aliases.
    """

    name: str
    engine: str
    relation_constraint: bool
    graphs: Any

    @classmethod
    def parse(cls, name: str) -> "System":
        engine, *parts = (part.strip() for part in name.split("+"))
        constrained = parts[:1] == ["RC"]
        graphs = parts[constrained:]
        known = (*get_args(EmbeddingModel), *_OURS)
        if engine in ENGINES and ENGINES[engine].has_phrase_table:
            if len(parts) > 1 or not set(parts) <= set(_PHRASE):
                raise ValueError(
                    f"{name!r} is not a system; write phrase, then perhaps +{' or +'.join(_PHRASE)}"
                )
        elif engine not in _NETWORKS or len(graphs) > 1 or not set(graphs) <= set(known):
            raise ValueError(
                f"{name!r} is not a system; write phrase, or transformer or rnn, then perhaps +RC, "
                f"then perhaps one of {', '.join('+' + part for part in known)}"
            )
        return cls("+".join([engine, *parts]), engine, constrained, graphs[0] if graphs else None)

    @property
    def phrase_based(self) -> bool:
        return ENGINES[self.engine].has_phrase_table

    @property
    def published(self) -> bool:
        return self.graphs in get_args(EmbeddingModel)


@dataclass(frozen=True)
class ExperimentSettings:
    systems: tuple[str, ...] = _SYSTEMS
    shared: float = 0.5
    """The share of the training budget that an engine's systems spend together, on the corpus alone."""
    pair_counts: tuple[int, ...] = ()
    """δ is swept by the number of pairs. By default, an eighth, a half and twice the smaller graph's size."""
    context_shares: tuple[float, ...] = (0.25, 0.5, 1.0)
    """λ is swept by the share of the pairs that have a seed within it."""
    repeats: tuple[int, ...] = (2, 3, 4)

    def __post_init__(self) -> None:
        require_positive(self, "shared")
        require_share(self, "shared")
        if not [System.parse(name) for name in self.systems]:
            raise ValueError("systems must name at least one system")
        if not (self.context_shares and self.repeats):
            raise ValueError("context_shares and repeats each need at least one value")
        if min((*self.pair_counts, *self.repeats, *self.context_shares)) <= 0 or max(self.context_shares) > 1:
            raise ValueError("pair_counts, context_shares and repeats must be above 0, and a share at most 1")

    def chosen(self, engine: str | None, graphs: bool, pivot: bool) -> list[System]:
        """Return one engine's systems, or all. By default `phrase` has those that the project allows."""
        names = self.systems
        phrase_based = engine_named(engine).has_phrase_table if engine else pivot and not graphs
        if names == _SYSTEMS and phrase_based:
            names = ["phrase", *["phrase+lattice", "phrase+paraphrases"] * pivot, *["phrase+names"] * graphs]
        return [
            system for system in dict.fromkeys(map(System.parse, names)) if engine in (None, system.engine)
        ]
