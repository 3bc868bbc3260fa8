"""Showing users' text in a terminal, which would otherwise obey the control characters in it."""

import re
import sys

# Controls, line separators, and the marks that turn the rest of a line round. Joiners are part of words.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def escape_controls(text: str) -> str:
    r"""Write controls, and characters that the terminal's encoding lacks, as `\n`, `\x1b` or `\u4eac`."""
    text = _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)
    encoding = sys.stdout.encoding or "utf-8"
    return text.encode(encoding, "backslashreplace").decode(encoding)


def escape_message(message: str) -> str:
    """Like `escape_controls`, but keep the line breaks."""
    return "\n".join(map(escape_controls, message.split("\n")))
