"""A project's settings: their schema, their file, and `init`."""
