"""Keeping Ray off the network and off the terminal.

Left alone, Ray asks cloud metadata addresses who its provider is, finds its own address through a public
one, and listens on every interface. Some of the switches are internals, so its version is bounded.
"""

import logging
import os
import secrets
import site
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any


@contextmanager
def environment(**values: str) -> Iterator[None]:
    before = {name: os.environ.get(name) for name in values}
    os.environ.update(values)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value


@contextmanager
def isolated(local: bool) -> Iterator[None]:
    """Import Ray with its outside contacts off. `local` adds what a Ray of our own needs."""
    values = {
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # Loopback only, on Linux too.
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
        "RAY_ENABLE_AUTO_CONNECT": "0",  # Or a stray call after shutdown starts a Ray with the defaults.
    }
    if local:
        values["RAY_AUTH_TOKEN"] = secrets.token_hex(32)
        # At Ray's lower priority, a training worker all but stops while any other program is busy.
        values["RAY_worker_niceness"] = os.environ.get("RAY_worker_niceness", "0")  # noqa: SIM112
        values["GLOO_SOCKET_IFNAME"] = "lo0" if sys.platform == "darwin" else "lo"
    with environment(**values):
        from ray._private import auto_init_hook, ray_constants
        from ray._raylet import AuthenticationTokenLoader  # pyright: ignore[reportAttributeAccessIssue]

        # Ray reads these once, and somebody may have imported it before us.
        ray_constants.ENABLE_RAY_CLUSTER = False
        ray_constants.RAY_ENABLE_UV_RUN_RUNTIME_ENV = False
        auto_init_hook.enable_auto_connect = False
        AuthenticationTokenLoader.instance().reset_cache()
        try:
            yield
        finally:
            AuthenticationTokenLoader.instance().reset_cache()


@contextmanager
def without_cloud_probe(home: Path) -> Iterator[None]:
    """Processes started in the block find a cluster config in HOME, the only switch for the probe."""
    home.mkdir(parents=True, exist_ok=True)
    (home / "ray_bootstrap_config.yaml").write_text("{}")
    # Workers must still find packages installed with `pip install --user`.
    with environment(PYTHONUSERBASE=site.getuserbase(), HOME=str(home)):
        yield


@contextmanager
def logging_to(path: Path) -> Iterator[None]:
    """Send what Ray says in this process to a file."""
    from ray._private import worker

    logger = logging.getLogger("ray")

    def log_lines(data: dict[str, Any], ignore_prefix: bool) -> None:
        logger.warning("\n".join(data["lines"]))

    handler = logging.FileHandler(path, mode="a", encoding="utf-8")
    handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    before = logger.handlers, worker.print_to_stdstream
    # The raylet's warnings are printed on standard output whatever `log_to_driver` says.
    logger.handlers, worker.print_to_stdstream = [handler], log_lines
    try:
        yield
    finally:
        logger.handlers, worker.print_to_stdstream = before
        handler.close()
