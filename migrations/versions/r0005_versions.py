"""Versions of steps and runs, and Neo4j's versions as opaque text."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    for table in ("steps", "runs"):
        op.add_column(table, sa.Column("version", sa.Integer(), server_default="1", nullable=False))
    for name in ("quiet_from", "quiet_to"):
        op.drop_column("project", name)
    for name in ("read_at", "confirmed_at"):
        op.add_column("project", sa.Column(name, sa.Text()))
