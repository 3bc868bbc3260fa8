"""Scores, status and exports."""
