"""The translation engines, by name. A new one is a subclass of `Engine` in a file here, and a line below.

Nothing heavy is imported until a model is opened, so that the command line can list the names.
"""

from ...core.errors import ExonymError
from .base import Engine
from .neural import RecurrentEngine, TransformerEngine
from .phrase import PhraseBasedEngine

__all__ = ["ENGINES", "Engine", "engine_named"]

_TABLE = (
    TransformerEngine(),
    RecurrentEngine(),
    PhraseBasedEngine(),
)
ENGINES: dict[str, Engine] = {engine.name: engine for engine in _TABLE}


def engine_named(name: str) -> Engine:
    if name not in ENGINES:
        raise ExonymError(f"`engine`: {name!r} is not an engine. Choose one of {', '.join(ENGINES)}.")
    return ENGINES[name]
