"""Private. Seeds, the alignment methods and pseudo pairs."""
