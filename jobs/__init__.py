"""Private. A project: its config file, its steps on Ray and what is stale."""
