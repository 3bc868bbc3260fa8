"""Range checks for the settings dataclasses."""


def require_positive(settings: object, *names: str) -> None:
    """Raise `ValueError` unless each named field is above zero, or unset."""
    for name in names:
        value = getattr(settings, name)
        if value is not None and not 0 < value < float("inf"):
            raise ValueError(f"{name} must be above 0, not {value}")


def require_share(settings: object, *names: str) -> None:
    """Raise `ValueError` unless each named field is at least 0 and below 1, or unset."""
    for name in names:
        value = getattr(settings, name)
        if value is not None and not 0 <= value < 1:
            raise ValueError(f"{name} must be at least 0 and below 1, not {value}")
