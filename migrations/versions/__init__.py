"""One module for each revision of the Postgres schema."""
