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
    """`inner` lists the dataclasses that a record of this kind holds."""
    kinds = {each.__name__: each for each in (kind, *inner)}
    with np.load(file) as arrays:

        def rebuild(value: dict[str, Any]) -> Any:
            if "@array" in value:
                return arrays[f"arr_{value['@array']}"]
            return kinds[value.pop("@record")](**value) if "@record" in value else value

        return json.loads(arrays["outline"].tobytes(), object_hook=rebuild)
