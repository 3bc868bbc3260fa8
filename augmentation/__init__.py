"""Pseudo pairs, and the choice of the names that they teach."""
