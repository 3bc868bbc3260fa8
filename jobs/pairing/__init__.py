"""Induction runs: making, showing, comparing and refreshing them."""
