"""Scoring translations and entity pairs, and writing the HTML report."""
