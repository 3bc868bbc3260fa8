"""Private. A project: its config file, its steps on Ray and what is stale."""

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from . import (
        checking,
        exports,
        history,
        induction,
        loading,
        lookup,
        model_training,
        models,
        paraphrasing,
        refreshing,
        reviewing,
        scoring,
        status,
    )

# `Project` reaches these as attributes, so that a command imports only the libraries that it uses.
__all__ = [
    "checking",
    "exports",
    "history",
    "induction",
    "loading",
    "lookup",
    "model_training",
    "models",
    "paraphrasing",
    "refreshing",
    "reviewing",
    "scoring",
    "status",
]


def __getattr__(name: str) -> ModuleType:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f".{name}", __name__)
