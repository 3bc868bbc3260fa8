"""The learning rate, as a function of the budget spent."""

from .presets import BaseRecipe
from .settings import TrainingSettings

_MAX_WARMUP_SHARE = 0.2


def budget_spent(settings: TrainingSettings, steps: int, seconds: float) -> float:
    """The share, from 0 to 1, of whichever budget is nearer its end."""
    of_steps = steps / settings.steps if settings.steps else 0.0
    of_time = seconds / (60 * settings.minutes) if settings.minutes else 0.0
    return min(1.0, max(of_steps, of_time))


def learning_rate(recipe: BaseRecipe, steps: int, spent: float) -> float:
    """The rate after `steps` updates: a linear warm-up, then a linear decay that ends with the budget.

    A run limited by time and one limited to its number of steps thus follow the same curve.
    """
    warmup = max((steps + 1) / recipe.warmup_steps, spent / _MAX_WARMUP_SHARE)
    return recipe.learning_rate * min(1.0, warmup, (1 - spent) / (1 - _MAX_WARMUP_SHARE))
