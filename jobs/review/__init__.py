"""Explaining pairs to people, and taking their decisions."""
