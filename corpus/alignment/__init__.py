"""Aligning the words of sentence pairs: the Gibbs sampler, and merging its two directions."""
