"""A project's models: their training data, and one module for each engine."""
