"""Private. One module per revision."""
