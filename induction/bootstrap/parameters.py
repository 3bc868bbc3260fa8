"""The constants of bootstrapped induction. docs/bootstrap.md has the formulas that use them.

None was found by a search or checked on held-out graphs. They were set by hand while the method was developed
on DBP15K and its harder variations, so those benchmarks flatter them. Each field ends with how it was chosen:

- By hand: one plausible value. No comparison with another is on record.
- Tuned: changed by hand during that development. The earlier values are given.
- Limit: a bound on time or memory.
- Numerical: keeps the arithmetic finite.

A change to any of them changes results, so raise `Bootstrap.version` with it.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Parameters:
    # Items
    max_names: int = 8
    """How many of an entity's names and aliases are read. Limit."""
    max_relations: int = 640
    """How many relations have a type of their own. The rarest share the last. Limit."""
    max_predicates: int = 254
    """The same for the predicates of literals. Limit."""
    max_value_length: int = 100
    """A literal of more characters is prose, not a value. By hand."""
    rounded_digits: int = 3
    """The significant digits in the loose form of a number. By hand."""
    min_number_digits: int = 3
    """A number inside a literal's text is an item if it has this many digits. By hand."""
    letter_gram: int = 3
    """The length of letter n-grams in alphabets. By hand: about a syllable."""
    wide_letter_gram: int = 2
    """The same in scripts with a character for each syllable or word, beside single characters. By hand."""
    sound_grams: tuple[int, ...] = (2, 3, 4)
    """The lengths of the n-grams of a romanised name. By hand."""

    # Dictionaries
    min_association: float = 0.1
    """The lowest squared strength of a learned or corpus translation. By hand."""
    association_discount: float = 0.5
    """Taken off each count of co-occurrences, so that rare ones count for less. By hand."""
    relation_smoothing: float = 0.5
    """The agreement, before its square root, of two relations that have not been seen. By hand."""
    min_relation_agreement: float = 0.15
    """What a shared item is worth when the relations to it never correspond. By hand."""

    # Proposals
    proposals: int = 8
    """How many partners each entity proposes in a round. Limit."""
    search_budget: int = 2500
    """How many postings one entity's search visits, rarest items first. Limit, which
    benchmarks/approximation.py measures on generated graphs."""
    max_budgets_per_item: int = 4
    """One item's postings are cut off at this many budgets. Limit."""
    matched_discount: float = 0.3
    """The factor on the search score of a matched entity, so that free ones get a place. By hand."""

    # Features
    coverage_smoothing: float = 0.2
    """Added to a bag's weight in the feature `coverage`. By hand."""
    explainable_smoothing: float = 0.3
    """Added to a bag's explainable weight in the feature `explainable_coverage`. By hand."""
    feature_range: float = 2
    """Shares and cosines are multiplied by this, to be as large as the other features. By hand."""
    feature_centre: float = 0.5
    """Taken off every feature. By hand."""
    path_dimension: int = 256
    """The length of the random vectors that spread along the edges. Limit."""
    origin_damping: float = 0.25
    """A vector is divided by its entity's degree to this power. By hand."""
    relay_damping: float = 0.75
    """A path of two hops is divided by the degree of its middle entity to this power. By hand."""
    min_vector_length: float = 1e-3
    """A shorter vector is rounding error, and counts as zero. Numerical."""

    # Prior log odds
    prior_coverage: float = 3
    """The weight of the explained share of an entity's neighbours, and of its values. By hand."""
    prior_explained: float = 1.5
    """The weight of the log of their explained weight. By hand."""
    prior_spelling: float = 2
    """The weight of the explained share of a name's words, letters and sound, each. By hand."""
    prior_smoothing: float = 0.5
    """Added to the denominators of those shares. By hand."""
    prior_attested: float = 5
    """The weight of the square root of a corpus seed's probability. By hand."""
    prior_offset: float = 2
    """Taken off every pair's log odds. By hand."""
    prior_size_penalty: float = 0.5
    """So is this times the log of the smaller graph's size. By hand."""

    # The network
    hidden_units: int = 32
    """The width of the one hidden layer. By hand."""
    training_steps: int = 150
    """The steps of Adam in each fit. By hand."""
    batch_size: int = 512
    """The pairs drawn for each step. By hand."""
    learning_rate: float = 0.01
    """The peak rate, which falls linearly to zero. By hand."""
    warmup_steps: int = 10
    """The steps over which the rate rises. By hand."""
    l2_penalty: float = 3.0
    """How strongly the weights are held at zero, in pairs' worth of evidence. By hand."""
    mean_rate: float = 0.1
    """Adam's 1 − β₁. By hand: Adam's default."""
    square_rate: float = 0.02
    """Adam's 1 − β₂. By hand."""
    adam_epsilon: float = 1e-8
    """Adam's ε. Numerical."""
    true_sampling_floor: float = 0.05
    """Added to a true pair's error to give its chance of being drawn. By hand."""
    false_sampling_floor: float = 0.002
    """The same for a false pair. By hand."""

    # Decoys
    sharpening: int = 2
    """The power of a probability that discounts doubtful pairs as evidence. Tuned: 1."""
    degree_bands_per_doubling: int = 2
    """How finely degrees are grouped to estimate the odds of having no counterpart. By hand."""
    max_banded_degree: int = 63
    """Higher degrees are grouped with this one. By hand."""
    band_smoothing: float = 5
    """How many average entities are added to each group. By hand."""
    band_pseudocount: float = 0.5
    """Added to each group's counts of matched and of single entities. By hand: Jeffreys's prior."""

    # Seeds
    clear_log_odds: float = 2
    """Log odds above this confirm a seed, and below its negative doubt it. Tuned: this and the next three
    replaced a fixed bonus of 9 for every given seed."""
    rival_log_odds: float = 4
    """A doubted seed is contradicted if a rival has log odds above this. Tuned."""
    assumed_confirmed: float = 100
    """Added to the count of confirmed seeds. Tuned."""
    assumed_contradicted: float = 0.1
    """Added to the count of contradicted seeds. Tuned."""
    min_seed_log_odds: float = -4
    """A given seed's log odds before its bonus, at least. It yields to a rival, not to silence. By hand."""

    # Matching
    sweeps: int = 25
    """The iterations of belief propagation. By hand."""
    min_log_odds: float = -9
    """A pair at or below this has probability 0. Limit."""
    max_log_odds: float = 25
    """Higher log odds are cut to this. Numerical."""
    epsilon: float = 1e-6
    """The smallest denominator, and the least distance of a probability from 1. Numerical."""

    # Probabilities
    faint: float = 0.001
    """A pair above this is kept in a warm start, as a possible rival. Limit."""
    reviewable: float = 0.01
    """A best match above this is stored for review. Tuned: 0.02."""
    likely: float = 0.02
    """A pair above this is evidence for its neighbours, and is measured again in the next round. By hand."""
    probable: float = 0.5
    """A pair above this trains the dictionaries, and a given seed is accepted. By hand: even odds."""
    sure: float = 0.9
    """A pair above this is counted as sure. By hand."""

    # Rounds
    max_rounds: int = 20
    """The last round, whether or not the pairs have settled. Tuned: 30."""
    refits: int = 2
    """How often the network is fitted, and the pairs matched, in a round. Tuned: 1 in the first round."""
    settled_change: float = 0.03
    """The relative change in the expected number of pairs that counts as none. Tuned: 0.02, 0.04."""
    surge_growth: float = 0.15
    """While the pairs grow faster than this a round, most single entities are just not reached yet.
    Tuned: 0.25."""
    surge_odds: float = 0.5
    """Meanwhile the odds that an entity has no counterpart are held to this. Tuned: 1/3."""

    # Acceptance
    floor_power: int = 20
    """No pair is accepted below the asked precision to this power: 0.12 for 0.9. Otherwise the room that sure
    pairs leave would be filled with guesses. Tuned: it replaced a floor on the odds."""
    min_sure_pairs: int = 100
    """With fewer sure pairs there are too few decoys to estimate the precision. By hand."""
    max_aliases: int = 100
    """A larger cluster of aliases is a misused relation, not one thing's names. By hand."""
    reasons_shown: int = 5
    """How many neighbours, and how many values, are stored as a pair's reasons. Limit."""

    # Warm starts
    max_drift: float = 0.1
    """The share of the inputs that may change before the network must be trained again. By hand."""
    warm_settled_share: float = 0.001
    """A warm start has settled when no more changed entities than this share of the sure pairs gain or lose
    a partner. By hand."""


PARAMETERS = Parameters()
