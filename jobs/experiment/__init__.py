"""Training and scoring a grid of systems."""
