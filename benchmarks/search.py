"""The thresholded search, as Ray tasks, beside FAISS's exact range search on the same cores.

The vectors are generated: unit length, in clusters of like entities, and each source vector is a noisy
copy of one target vector. δ is the paper's 0.43.
"""

import argparse
import tempfile
import time
from pathlib import Path

import faiss
import numpy as np

from exonym.induction.linear.search import Vectors, pairs_within
from exonym.servers.ray.map import ray_map
from exonym.servers.ray.session import ray_session


def generate(entities: int, dimension: int) -> tuple[Vectors, Vectors]:
    random = np.random.default_rng(0)

    def near(vectors: np.ndarray, spread: float) -> Vectors:
        moved = vectors + random.normal(0, spread / np.sqrt(dimension), vectors.shape)
        return (moved / np.linalg.norm(moved, axis=1, keepdims=True)).astype(np.float32)

    centres = near(np.zeros((entities // 100, dimension)), 1)
    target = near(centres[random.integers(len(centres), size=entities)], 0.3)
    return near(random.permutation(target), 0.25), target


def compare(entities: int, dimension: int, radius: float) -> str:
    source, target = generate(entities, dimension)
    started = time.perf_counter()
    found = pairs_within(source, target, radius, ray_map)
    ours = time.perf_counter() - started

    started = time.perf_counter()
    index = faiss.IndexFlatL2(dimension)
    index.add(target)
    limits, _, columns = index.range_search(source, radius**2)
    theirs = time.perf_counter() - started

    rows = np.repeat(np.arange(entities), np.diff(limits.astype(np.int64)))
    differing = np.setxor1d(rows * entities + columns, found.source * entities + found.target)
    distances = np.linalg.norm(source[differing // entities] - target[differing % entities], axis=1)
    beyond_rounding = int(np.sum(abs(distances - radius) > 1e-5))
    cells = f"{len(found):,}", f"{ours:.2f}", f"{theirs:.2f}", f"{theirs / ours:.1f}×", beyond_rounding
    return f"| {entities:,} | {dimension} | " + " | ".join(map(str, cells)) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--entities", type=int, nargs="+", default=[20_000, 200_000])
    parser.add_argument("--dimension", type=int, nargs="+", default=[128])
    parser.add_argument("--radius", type=float, default=0.43)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as state, ray_session(Path(state), None):
        compare(5000, 16, 0.1)  # Starts the workers, and loads the compiled code.
        print("| Entities a side | Dimension | Pairs | Exonym, s | FAISS, s | Speed | Pairs that differ |")
        print("|---|---|---|---|---|---|---|")
        for dimension in arguments.dimension:
            for entities in arguments.entities:
                print(compare(entities, dimension, arguments.radius))


if __name__ == "__main__":
    main()
