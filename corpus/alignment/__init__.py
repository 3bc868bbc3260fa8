"""Word alignment: the sampler, and merging its two directions."""
