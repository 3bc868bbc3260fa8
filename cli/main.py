"""The `exonym` program: one command in, an exit status out."""

import atexit
import gc
import os
import sys
from collections.abc import Sequence

from ..core.errors import ExonymError
from .escaping import escape_message
from .parser import build_parser


def main(arguments: Sequence[str] | None = None) -> int:
    parsed = build_parser().parse_args(arguments)
    # A graph is millions of small objects without cycles, which Python would otherwise scan again and again.
    gc.set_threshold(200_000)
    atexit.register(_skip_last_collection)
    try:
        from .commands import execute

        return execute(parsed)
    except ExonymError as error:
        print(escape_message(f"exonym: {error}"), file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("exonym: interrupted. Run the same command to go on.", file=sys.stderr)
        return 130
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141


def _skip_last_collection() -> None:
    """Triton, which transformers imports, would print a page about every object that was not collected."""
    if "triton" not in sys.modules:
        gc.freeze()
