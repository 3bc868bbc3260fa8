"""What each system takes from the graphs. Nothing here is stored as a run."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain
from typing import Any

from ...augmentation.pseudo import context_distance, transfer_contexts
from ...augmentation.settings import PseudoSettings
from ...core.fingerprints import fingerprint
from ...core.pairs import Pair
from ...glossary.decisions import apply_reviews
from ...graph.settings import EmbeddingSettings
from ...induction.methods import method_named
from ...induction.settings import InductionSettings
from ..ingest.snapshots import stored_graphs
from ..pairing.embedding import embed_graphs
from ..pairing.pair_finding import find_pairs
from ..pairing.results import reviewed_pairs
from ..runtime.workspace import Workspace
from ..training.pseudo_pairs import plan_transfer
from .settings import System


@dataclass(frozen=True)
class Choice:
    """δ, λ and n, in terms that mean the same in any embedding space."""

    pairs: int
    context_share: float
    repeat: int


@dataclass(frozen=True)
class AugmenterSettings:
    """How one system's pairs and pseudo pairs are made."""

    induction: InductionSettings
    embedding: EmbeddingSettings
    pseudo: PseudoSettings


@dataclass(frozen=True)
class Augmentation:
    """What one system learns besides the corpus, with the `details` that a sweep reports."""

    pairs: Sequence[Pair] = ()
    pseudo_pairs: Sequence[tuple[str, str]] = ()
    details: dict[str, Any] | None = None


def augmenter_settings(workspace: Workspace, system: System, choice: Choice) -> AugmenterSettings | None:
    config = workspace.config
    if system.published:
        return AugmenterSettings(
            replace(config.induction, method="linear", pair_distance=None, pairs=choice.pairs),
            replace(config.embedding, model=system.graphs),
            replace(
                config.pseudo_pairs,
                context_distance=None,
                context_share=choice.context_share,
                repeat=choice.repeat,
            ),
        )
    ours = AugmenterSettings(
        replace(config.induction, method="bootstrap"), config.embedding, config.pseudo_pairs
    )
    return ours if system.graphs else None


class Augmenter:
    """Makes each system's pairs and pseudo pairs, inducing once for each choice of settings."""

    def __init__(self, workspace: Workspace, inputs: str) -> None:
        """`inputs` is a fingerprint of all that an induction reads, but for the reviews."""
        self._workspace = workspace
        self._reviewed = reviewed_pairs(workspace)
        self.inputs = fingerprint(inputs, self._reviewed.approved, sorted(self._reviewed.rejected))
        self._induce = cache(self._induce_afresh)

    def bootstrapped_pairs(self) -> list[Pair]:
        config = self._workspace.config
        return self._induce(replace(config.induction, method="bootstrap"), config.embedding)[0]

    def augment(self, augmenting: AugmenterSettings | None) -> Augmentation:
        if augmenting is None:
            return Augmentation()
        workspace = self._workspace
        pairs, distance = self._induce(augmenting.induction, augmenting.embedding)
        embedded = embed_graphs(workspace, stored_graphs(workspace).graphs, augmenting.embedding)
        with workspace.progress.step("Generate pseudo pairs") as step:
            transfer = plan_transfer(workspace, method_named(augmenting.induction.method), pairs, embedded)
            made = chain.from_iterable(
                transfer_contexts(transfer, augmenting.pseudo, workspace.servers.ray_map())
            )
            texts = [(pair.source, pair.target) for pair in made]
            step.count("pseudo pairs", len(texts))
        details = {
            "pair_distance": distance,
            "pairs": sum(pair.origin == "induced" for pair in pairs),
            "context_distance": context_distance(transfer, augmenting.pseudo),
            "pseudo_pairs": len(texts),
            "repeat": augmenting.pseudo.repeat,
        }
        return Augmentation(pairs, texts, details)

    def _induce_afresh(
        self, settings: InductionSettings, embedding: EmbeddingSettings
    ) -> tuple[list[Pair], Any]:
        outcome = find_pairs(self._workspace, settings, embedding, self._reviewed).outcome
        pairs = [pair for pair in apply_reviews(outcome.pairs, self._reviewed) if pair.accepted]
        return pairs, outcome.summary.get("pair_distance")
