"""Private. Bootstrapped induction, the default method."""
