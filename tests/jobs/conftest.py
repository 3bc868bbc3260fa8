import pytest


@pytest.fixture
def project(tmp_path, cities, shared_servers, ray_started, recorder):
    project = cities(tmp_path)
    project._progress = recorder
    with project:
        yield project
