"""One real Postgres, Neo4j and Ray for the whole run, each started by the first test that needs it."""

import os

import pytest
from hypothesis import settings

from exonym.core.progress import Progress
from exonym.servers.services import Services
from exonym.servers.settings import ServerSettings

settings.register_profile("exonym", derandomize=True, deadline=None, database=None)
settings.load_profile("exonym")

# Tests must never write to a developer's own servers.
for variable in ("EXONYM_POSTGRES_URL", "EXONYM_NEO4J_URL", "EXONYM_RAY_ADDRESS", "RAY_ADDRESS"):
    os.environ.pop(variable, None)
# A test that forgets `ray_started` must fail, not start a Ray that contacts outside addresses.
os.environ["RAY_ENABLE_AUTO_CONNECT"] = "0"


@pytest.fixture(scope="session")
def services(tmp_path_factory):
    with Services(tmp_path_factory.mktemp("shared") / ".exonym", ServerSettings(), Progress()) as shared:
        yield shared


@pytest.fixture(scope="session")
def ray_started(services):
    services.ray()


@pytest.fixture(scope="session")
def shared_servers(services):
    """Points every project at the shared databases, in subprocesses too, for the rest of the run."""
    urls = services.urls()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EXONYM_POSTGRES_URL", urls["postgres"])
        patch.setenv("EXONYM_NEO4J_URL", urls["neo4j"])
        yield urls


@pytest.fixture
def own_servers(monkeypatch):
    """Undoes `shared_servers` for a test that needs a project's own databases, or sets their URLs."""
    monkeypatch.delenv("EXONYM_POSTGRES_URL", raising=False)
    monkeypatch.delenv("EXONYM_NEO4J_URL", raising=False)
