"""A small network that learns, during induction, how to weigh the evidence."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from .bags import Floats

_HIDDEN = 32
_STEPS, _BATCH = 150, 512
_RATE = 0.01
_TRUST = 3.0  # How strongly the network is held at zero, in pairs' worth of evidence.


class Scorer:
    """Adds a correction to fixed prior log odds, so that little evidence changes little."""

    def __init__(self, weights: Sequence[Floats] = ()) -> None:
        self._random = np.random.default_rng(0)
        self.weights = list(weights)

    def correction(self, features: Floats) -> Floats:
        if not self.weights:
            width = features.shape[1]
            hidden = self._random.normal(0, width**-0.5, (width, _HIDDEN))
            self.weights = [w.astype(np.float32) for w in (hidden, np.zeros(_HIDDEN), np.zeros(width))]
        hidden, output, linear = self.weights
        return np.maximum(features @ hidden, 0) @ output + features @ linear

    def fit(self, features: Floats, prior: Floats, right: NDArray, wrong: NDArray) -> None:
        """Minimise the log loss, where each pair counts `right` times as true and `wrong` times as false."""
        guess = expit(prior + self.correction(features))
        # Pairs that are already scored well teach little, so they are drawn less often and weigh more.
        chance = right * (1.05 - guess) + wrong * (guess + 0.002) + 1e-12
        drawn = self._random.choice(len(chance), (_STEPS, _BATCH), p=chance / chance.sum())
        scale = chance.sum() / chance / _BATCH
        right, both = (right * scale).astype(np.float32), ((right + wrong) * scale).astype(np.float32)
        means, squares = ([np.zeros_like(w) for w in self.weights] for _ in range(2))
        for step, rows in enumerate(drawn, start=1):
            hidden, output, linear = self.weights
            x = features[rows]
            active = np.maximum(x @ hidden, 0)
            error = both[rows] * expit(prior[rows] + active @ output + x @ linear) - right[rows]
            gradients = x.T @ (error[:, None] * (active > 0)) * output, error @ active, error @ x
            rate = _RATE * min(step / 10, 1) * (1 - step / (_STEPS + 1))
            for weights, gradient, mean, square in zip(self.weights, gradients, means, squares, strict=True):
                gradient += _TRUST * weights
                mean += 0.1 * (gradient - mean)
                square += max(0.02, 1 / step) * (gradient * gradient - square)
                weights -= rate * mean / (np.sqrt(square) + 1e-8)
