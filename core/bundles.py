"""Records that hold arrays, as one file. Nothing is pickled."""

import json
from dataclasses import fields, is_dataclass
from typing import IO, Any, TypeVar

import numpy as np

T = TypeVar("T")


def write_bundle(file: IO[bytes], record: object) -> None:
    """Write a dataclass of JSON values, arrays and other dataclasses. Tuples come back as lists."""
    arrays: list[np.ndarray] = []

    def plain(value: object) -> dict[str, Any]:
        if is_dataclass(value):
            return {"@record": type(value).__name__} | {f.name: getattr(value, f.name) for f in fields(value)}
        arrays.append(np.asarray(value))
        return {"@array": len(arrays) - 1}

    outline = np.frombuffer(json.dumps(record, default=plain).encode(), np.uint8)
    np.savez(file, *arrays, outline=outline, allow_pickle=False)


def read_bundle(file: IO[bytes], kind: type[T], *inner: type) -> T:
    """Read a record of this `kind`, where `inner` lists the dataclasses that it holds.

    A bundle stores the names of classes and fields. A class that renames either maps the former names to
    the present ones in a class attribute `FORMER_NAMES`, so that older bundles still open.
    """
    kinds = {each.__name__: each for each in (kind, *inner)}
    kinds |= {
        former: each
        for each in (kind, *inner)
        for former, present in _former_names(each).items()
        if present == each.__name__
    }
    with np.load(file) as arrays:

        def rebuild(value: dict[str, Any]) -> Any:
            if "@array" in value:
                return arrays[f"arr_{value['@array']}"]
            if "@record" not in value:
                return value
            record = kinds[value.pop("@record")]
            renamed = _former_names(record)
            return record(**{renamed.get(name, name): item for name, item in value.items()})

        return json.loads(arrays["outline"].tobytes(), object_hook=rebuild)


def _former_names(kind: type) -> dict[str, str]:
    return getattr(kind, "FORMER_NAMES", {})
