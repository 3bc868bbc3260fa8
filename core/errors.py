"""The one exception that users are meant to see."""


class ExonymError(Exception):
    """A mistake that the user can correct. The message names the cause and the remedy."""
