"""The methods of induction, by name. A new one is a subclass of `Method`, and a line in this table."""

from ..core.errors import ExonymError
from .bootstrap.method import Bootstrap
from .interface import Method
from .linear.method import Linear

METHODS: tuple[Method, ...] = (
    Bootstrap(),
    Linear(),
)

METHOD_NAMES = tuple(method.name for method in METHODS)


def method_named(name: str) -> Method:
    if name not in METHOD_NAMES:
        raise ExonymError(f"There is no method `{name}`. Choose {' or '.join(METHOD_NAMES)}.")
    return METHODS[METHOD_NAMES.index(name)]
