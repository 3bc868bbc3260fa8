"""Opening a model folder and translating with it."""
