"""The translation engines, by name. A new one is a subclass of `Engine` in a file here, and a line below.

Nothing heavy is imported until a model is opened, so that the command line can list the names.
"""

from pkgutil import resolve_name

from ...core.errors import ExonymError
from .base import Engine

__all__ = ["ENGINES", "Engine", "engine_named"]

_TABLE = (
    "neural:TransformerEngine",
    "neural:RecurrentEngine",
    "phrase:PhraseBasedEngine",
    "pretrained:PretrainedEngine",
    "llm:LlmEngine",
)
_CLASSES = [resolve_name(f"{__package__}.{path}") for path in _TABLE]
ENGINES: dict[str, Engine] = {engine.name: engine() for engine in _CLASSES}


def engine_named(name: str) -> Engine:
    if name not in ENGINES:
        raise ExonymError(f"`engine`: {name!r} is not an engine. Choose one of {', '.join(ENGINES)}.")
    return ENGINES[name]
