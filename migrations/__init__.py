"""The Alembic revisions of the Postgres schema."""
