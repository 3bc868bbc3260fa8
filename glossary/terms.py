"""A user's own terms, given at translation time."""

from pathlib import Path

import numpy as np

from ..core.errors import ExonymError
from ..core.graphs import Graph
from ..core.progress import Progress, Step
from ..corpus.names import index_names
from .decisions import current_reviews, resolve_reviews
from .review_files import read_review_file


def read_terms(path: Path, languages: tuple[str, str]) -> list[tuple[str, str]]:
    """Read the sources and targets of any file that `review` takes, without the graphs."""
    source, target = (index_names(Graph(code, [], [], np.empty((0, 3), np.int32))) for code in languages)
    reviews = current_reviews(read_review_file(path, (source, target), "utf-8", step := Step("")))
    for what, count in step.counts.items():
        Progress().warn(f"{path}: {count:,} {what}.")
    terms = [(pair.source, pair.target) for pair in resolve_reviews(reviews, (source, target)).approved]
    if not terms:
        raise ExonymError(f"{path} has no term with a translation, from {' to '.join(languages)}.")
    return [(source, target) for source, target in terms if source and target]
