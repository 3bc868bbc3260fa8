"""The guard against losses: refusing inputs that have shrunk by more than `most_lost`."""

from dataclasses import dataclass

from ...core.errors import ExonymError
from ..ingest.corpus import LoadCorpus
from ..ingest.graph_changes import Sizes
from ..ingest.loading import input_sizes
from ..runtime.steps import ensure
from ..runtime.workspace import Workspace


@dataclass(frozen=True)
class LossGuard:
    max_lost: float
    """The share of anything counted that may be lost."""

    @classmethod
    def of(cls, workspace: Workspace, accept_loss: bool) -> "LossGuard":
        return cls(1 if accept_loss else workspace.config.refresh.most_lost)

    @property
    def can_refuse(self) -> bool:
        return self.max_lost < 1

    def check(self, before: Sizes, after: Sizes) -> None:
        for what, size in before.items():
            if (lost := size - after.get(what, 0)) > self.max_lost * size:
                raise ExonymError(
                    f"Going on would lose {lost:,} of the {size:,} {what} ({lost / size:.0%}), and "
                    f"`most_lost` allows {self.max_lost:.0%}, so nothing was changed. Check for a truncated "
                    "file or a wrong edit. If the loss is meant, add --accept-loss."
                )


def load_corpus_guarded(workspace: Workspace, guard: LossGuard) -> None:
    """Bring the stored corpus alone up to date, unless too much of it would go."""
    with workspace.locked(), workspace.servers.postgres().transaction():
        before = input_sizes(workspace)
        ensure(LoadCorpus(workspace))
        guard.check(before, input_sizes(workspace))
