"""Private. Postgres tables and queries."""
