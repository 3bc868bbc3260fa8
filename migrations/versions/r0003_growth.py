"""What refreshing needs: warm starts, the sizes of each run's inputs, and the tie to Neo4j."""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "warm_starts",
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("part", sa.Integer(), nullable=False),
        sa.Column("content", sa.LargeBinary(), nullable=False),
        sa.PrimaryKeyConstraint("name", "part"),
    )
    # Arrays hardly compress, and trying takes longer than writing them.
    op.execute("ALTER TABLE warm_starts ALTER content SET STORAGE EXTERNAL")
    op.add_column("runs", sa.Column("sizes", postgresql.JSONB(), server_default="{}", nullable=False))
    for name in ("stamp", "next_stamp"):
        op.add_column("project", sa.Column(name, sa.Text()))
    for name in ("quiet_from", "quiet_to"):
        op.add_column("project", sa.Column(name, sa.Numeric(), server_default="0", nullable=False))
