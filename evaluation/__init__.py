"""Private. Scores and the report."""
