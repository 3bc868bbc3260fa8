"""Doing each trial once."""

from collections.abc import Callable
from dataclasses import asdict

from pydantic import TypeAdapter

from ...evaluation.trials import Trial
from ...store.trials import find_trial, store_trial
from ..runtime.workspace import Workspace
from .settings import System


def kept_trial(workspace: Workspace, system: System, digest: str, carry_out: Callable[[], Trial]) -> Trial:
    if stored := find_trial(workspace.store, digest):
        workspace.progress.skip(f"Train {system.name}")
        return TypeAdapter(Trial).validate_python(stored)
    trial = carry_out()
    store_trial(workspace.store, digest, asdict(trial))
    return trial
