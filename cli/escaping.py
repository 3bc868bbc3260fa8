"""Showing users' text in a terminal, which would otherwise obey the control characters in it."""

import re

# Controls, line separators, and the marks that turn the rest of a line round. Joiners are part of words.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def escape_controls(text: str) -> str:
    r"""Write each control character as Python does, such as `\n` or `\x1b`."""
    return _CONTROL.sub(lambda match: match[0].encode("unicode_escape").decode(), text)


def escape_message(message: str) -> str:
    """Like `escape_controls`, but keep the line breaks."""
    return "\n".join(map(escape_controls, message.split("\n")))
