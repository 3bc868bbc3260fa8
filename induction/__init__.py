"""Pairing the entities of two graphs: seeds, the methods of induction, and `align`."""
