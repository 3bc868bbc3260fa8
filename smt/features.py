"""The features of the log-linear model, and where each stands in a vector of them."""

import numpy as np

ORIENTATIONS = ("monotone", "swap", "discontinuous")
MONOTONE, SWAP, DISCONTINUOUS = range(3)

# The names are keys in a model's manifest. A phrase table holds the first ten.
STARTING_WEIGHTS = {
    "phrase_source_given_target": 0.2,
    "phrase_target_given_source": 0.2,
    "lexical_source_given_target": 0.2,
    "lexical_target_given_source": 0.2,
    **{f"{side}_{orientation}": 0.3 for side in ("previous", "next") for orientation in ORIENTATIONS},
    "language_model": 0.5,
    "class_model": 0.2,
    "distortion": 0.3,
    "words": 1.0,
    "phrases": 0.2,
    "unknown_words": -5.0,
    "names": 0.0,
    "paraphrase_given_phrase": 1.0,  # Wary, so that tuning starts near the baseline.
    "phrase_given_paraphrase": 0.2,
}
FEATURES = len(STARTING_WEIGHTS)
PREVIOUS, NEXT, TABLE_FEATURES = 4, 7, 10
LANGUAGE_MODEL, CLASS_MODEL, DISTORTION, WORDS, PHRASES, UNKNOWN, NAMES, PARAPHRASE = range(
    TABLE_FEATURES, FEATURES - 1
)

CONTEXT_FREE = np.isin(np.arange(FEATURES), range(PREVIOUS, DISTORTION + 1), invert=True)
"""A mask of the features whose value depends on the option alone, and not on its context."""
