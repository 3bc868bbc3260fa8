"""Training a network with Ray Train."""
