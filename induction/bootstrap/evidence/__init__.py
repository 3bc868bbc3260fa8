"""The kinds of evidence that two entities are one thing. A new kind is a file and a line in kinds.py."""
