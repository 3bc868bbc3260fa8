"""Augmenting a corpus with pseudo pairs: its sentences, rewritten to hold unseen names. Private."""
