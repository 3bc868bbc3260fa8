"""Standard input and output, for a command that answers a line with a line."""

import sys
from collections.abc import Iterator
from typing import Any

from ..core.errors import ExonymError
from ..core.limits import MAX_LINE_LENGTH

_CHUNK = 1 << 16


def ready_lines(stream: Any) -> Iterator[list[str]]:
    """Yield whatever whole lines have arrived: hundreds from a file, and one from whoever waits for it."""
    number = 0
    for chunk in _whole_lines(stream):
        lines = []
        for line in chunk:
            number += 1
            try:
                text = line.decode("utf-8-sig")
            except UnicodeDecodeError:
                text = "\0"
            if "\0" in text:
                yield lines
                raise ExonymError(
                    f"Line {number} of the input is not UTF-8 text. Convert it, as `iconv` does."
                )
            lines.append(text.removesuffix("\r"))
        yield lines


def write_line(line: str) -> None:
    """Write UTF-8 whatever the locale, and at once, since another program may be waiting for it."""
    sys.stdout.buffer.write(f"{line}\n".encode())
    sys.stdout.buffer.flush()


def _whole_lines(stream: Any) -> Iterator[list[bytes]]:
    rest = b""
    while chunk := stream.read1(_CHUNK):
        *lines, rest = (rest + chunk).split(b"\n")
        yield lines
        if len(rest) > MAX_LINE_LENGTH:
            raise ExonymError(
                f"A line of the input is over {MAX_LINE_LENGTH:,} bytes long. Check its line endings."
            )
    if rest:
        yield [rest]
