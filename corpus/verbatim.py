"""Stretches of text that a translation copies: addresses, placeholders and numbers."""

import re

ADDRESS = re.compile(
    r"""(?<![\w.+-])(?:
        (?:[a-z]{3,5}://|www\.)[!-~]*[\w/]
        | [\w.+-]+@\w[\w.-]*\.[a-z]{2,}
        | [a-z0-9]+_\w+(?:\.\w+)*
    ) | \{\w*\} | %(?:\d\$)?[sd]\b""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
NUMBER = re.compile(
    r"""(?<![\w.,]) (?=[-$€£¥]|\d[.,:]?\d)  # A single digit is often written as a word, so it is left out.
    (?:(?<!\S)-)? [$€£¥]? \d+ (?:[.,:]\d+)* (?!\w|[.,:]\d)""",
    re.VERBOSE | re.ASCII,
)
