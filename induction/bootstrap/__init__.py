"""Bootstrapped induction, the default method. docs/bootstrap.md has its formulas."""
