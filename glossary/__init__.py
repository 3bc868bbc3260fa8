"""Turning entity pairs and reviews into a glossary, and finding its terms in a text."""
