"""What one command runs in: its inputs, servers and locks, and the table of steps."""
