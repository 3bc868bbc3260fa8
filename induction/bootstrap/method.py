"""The method `bootstrap`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..interface import InductionInputs, Method

if TYPE_CHECKING:
    from ...core.parallel import Map
    from ...core.progress import Step
    from ..outcome import Outcome
    from ..settings import InductionSettings
    from .first_format import FirstWarmStart
    from .remapping import RemappedStart
    from .warm_start import WarmStart


class Bootstrap(Method):
    name = "bootstrap"
    version = 1
    needs_embeddings = False
    aims_at_precision = True
    makes_glossary = True
    score = "confidence"

    def induce(
        self,
        inputs: InductionInputs,
        settings: InductionSettings,
        step: Step,
        map: Map,
        start: RemappedStart | None = None,
    ) -> Outcome:
        from .pipeline import induce_bootstrap

        return induce_bootstrap(inputs.graphs, inputs.supervision, settings, step, map, start)

    def warm_start_types(self) -> tuple[type, ...]:
        from .bags.views import View, ViewSet
        from .constraints import SeedConstraints
        from .first_format import FirstWarmStart
        from .marginals import Marginals
        from .warm_start import EntityDigest, WarmStart

        return (WarmStart, FirstWarmStart, EntityDigest, SeedConstraints, Marginals, ViewSet, View)

    def remap(self, warm_start: WarmStart | FirstWarmStart, inputs: InductionInputs) -> RemappedStart | None:
        from .first_format import FirstWarmStart
        from .remapping import remap

        stored = warm_start.upgraded() if isinstance(warm_start, FirstWarmStart) else warm_start
        # Another version may compute other values for features of the same names.
        return remap(stored, inputs.graphs, inputs.supervision) if stored.version == self.version else None
