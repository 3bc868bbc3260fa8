import uuid

import pytest

from exonym.graph.neo4j.database import GraphDatabase


@pytest.fixture
def database(services):
    database = GraphDatabase(services.neo4j(), uuid.uuid4().hex)
    database.prepare()
    return database
