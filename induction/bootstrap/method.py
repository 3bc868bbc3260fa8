"""The method `bootstrap`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..interface import InductionInputs, Method

if TYPE_CHECKING:
    from ...core.parallel import Map
    from ...core.progress import Step
    from ..outcome import Outcome
    from ..settings import InductionSettings
    from .warm_start import RemappedStart, WarmStart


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
        from .warm_start import WARM_START_TYPES

        return WARM_START_TYPES

    def remap(self, warm_start: WarmStart, inputs: InductionInputs) -> RemappedStart | None:
        from .warm_start import remap

        return remap(warm_start, inputs.graphs, inputs.supervision)
