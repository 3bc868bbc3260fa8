"""The bootstrap itself: propose, measure, weigh and match, until the pairs stop growing."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...core.parallel import Map
from ...core.progress import Step
from .bags import Floats
from .beliefs import FAINT, Beliefs
from .candidates import Candidates, gather, pair_ends
from .dictionaries import Direction
from .judge import Judge
from .known import Known
from .scorer import Scorer
from .warm_start import RemappedStart

_MOST_ROUNDS = 20
_REFITS = 2
_SETTLED = 0.03  # The change in the expected number of pairs, as a share of it, that counts as none.
# While the pairs grow faster than this a round, most single entities are just not reached yet. The odds
# that an entity has no counterpart cannot be read off them, and are held down.
_SURGE, _SURGING_ODDS = 0.15, 0.5
_SURE = 0.9
_STILL = 0.001  # Of the sure pairs: when no more than these come or go, a warm start has settled.


@dataclass(frozen=True)
class Round:
    number: int
    candidates: Candidates
    log_odds: Floats
    beliefs: Beliefs
    """Both have an entry for each candidate."""
    heard: Beliefs
    """The pairs that matter, as a further round would take them."""
    scorer: Scorer


def bootstrap(ways: Sequence[Direction], known: Known, step: Step, map: Map) -> Round:
    """Return the last round."""
    degrees = [np.diff(way.held["neighbours"][0].indptr) for way in ways]
    shape = len(degrees[0]), len(degrees[1])
    beliefs = Beliefs(shape, *pair_ends(known.seeds), known.probability, known.probability)
    scorer, most_odds, number, expected, sure = Scorer(), _SURGING_ODDS, 0, 0.0, 0
    while True:
        number, before, sure_before = number + 1, expected, sure
        judge = Judge(gather(ways, beliefs, known.seeds, map), known, shape, scorer)
        beliefs = judge.carry_over(beliefs) if number > 1 else judge.believe()
        for _ in range(_REFITS):
            beliefs = judge.refit(beliefs, degrees, most_odds)
        expected, sure = float(beliefs.probability.sum()), int(np.sum(beliefs.probability > _SURE))
        step.note = f"round {number}: about {expected:,.0f} pairs"
        # From few seeds, sure pairs take the place of vague ones for a while before the total moves.
        settled = abs(expected - before) <= _SETTLED * before and sure <= sure_before * (1 + _SURGE)
        if (most_odds == np.inf and settled) or number == _MOST_ROUNDS:
            heard = judge.without_echo(beliefs, FAINT)
            return Round(number, judge.candidates, judge.log_odds, beliefs, heard, scorer)
        if most_odds < np.inf and expected <= before * (1 + _SURGE):
            most_odds, expected = np.inf, 0  # The counts before and after this are not comparable.
        beliefs = judge.without_echo(beliefs)
        del judge  # Its features are the largest arrays, and the next round's would stand beside them.


def bootstrap_from(
    start: RemappedStart, ways: Sequence[Direction], known: Known, step: Step, map: Map
) -> Round:
    """Go on from an earlier induction, with its scorer. Only changed and unsure entities search again."""
    scorer, heard, number = Scorer(start.memory.weights), start.beliefs, 0
    while True:
        number, before = number + 1, [taken > _SURE for taken in heard.sharpened().taken()]
        asking = [changed | ~sure for changed, sure in zip(start.changed, before, strict=True)]
        judge = Judge(gather(ways, heard, known.seeds, map, asking), known, heard.shape, scorer)
        beliefs = judge.believe()
        heard = judge.without_echo(beliefs, FAINT)
        step.note = f"round {number}: about {beliefs.probability.sum():,.0f} pairs"
        # A new entity may hang on other new ones, which must be paired first.
        sure = [taken > _SURE for taken in beliefs.sharpened().taken()]
        moved = max(np.sum((sure[side] != before[side]) & start.changed[side]) for side in (0, 1))
        if moved <= _STILL * sure[0].sum() or number == _MOST_ROUNDS:
            return Round(number, judge.candidates, judge.log_odds, beliefs, heard, scorer)
