"""Fetching the servers' programs into the user's cache."""
