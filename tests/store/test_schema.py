import uuid

import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from exonym.core.errors import ExonymError
from exonym.migrations.upgrade import NEWEST, upgrade
from exonym.store.database import Database
from exonym.store.tables import metadata


@pytest.fixture
def connect(shared_servers):
    project, databases = uuid.uuid4().hex, []

    def connect():
        databases.append(Database(psycopg.connect(shared_servers["postgres"], autocommit=True), project))
        upgrade(databases[-1], project)
        return databases[-1]

    yield connect
    for database in databases:
        database.driver.close()
        database.close()


def test_the_migrations_build_the_tables_that_the_code_uses(connect):
    database = connect()
    database.connection.dialect.default_schema_name = database.schema
    assert compare_metadata(MigrationContext.configure(database.connection), metadata) == []


def test_the_revision_that_skips_alembic_is_its_head(connect):
    assert connect().execute(text("SELECT version_num FROM alembic_version")) == [(NEWEST,)]


def test_a_schema_from_a_newer_version_is_refused(connect):
    connect().execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(ExonymError, match="newer Exonym"):
        connect()


def test_a_second_command_waits_for_the_first(connect):
    first, second, waits = connect(), connect(), []
    first.lock(lambda: waits.append("first"))
    second.lock(lambda: (waits.append("second"), first.close()))
    assert waits == ["second"]
