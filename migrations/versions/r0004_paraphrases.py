"""Paraphrases from a pivot corpus."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "paraphrases",
        sa.Column("id", sa.Integer(), nullable=False, autoincrement=False),
        sa.Column("phrase", sa.Text(), nullable=False),
        sa.Column("paraphrase", sa.Text(), nullable=False),
        sa.Column("forward", sa.REAL(), nullable=False),
        sa.Column("backward", sa.REAL(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    op.create_index("paraphrases_by_phrase", "paraphrases", ["phrase"], postgresql_using="hash")
