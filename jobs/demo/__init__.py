"""A small project generated from the Unicode CLDR."""
