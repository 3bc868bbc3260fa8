"""The life of a local server. Both kinds share this code, so most tests use the quicker Postgres."""

import json
import shutil
import signal
import stat
import subprocess
import time
from pathlib import Path

import psutil
import pytest

from exonym.core.errors import ExonymError
from exonym.core.progress import Progress
from exonym.servers.local.postgres import LocalPostgres

HOLD = """
import signal
signal.signal(signal.SIGINT, signal.default_int_handler)
with services:
    services.postgres()
    print("ready", flush=True)
    time.sleep(100)
"""


class Warnings(Progress):
    def __init__(self):
        self.messages = []

    def warn(self, message):
        self.messages.append(message)


@pytest.fixture(scope="module")
def blank_postgres(tmp_path_factory):
    local = LocalPostgres(tmp_path_factory.mktemp("blank"), Progress())
    local.clean_up(local.prepare().endpoint)
    return local.folder


@pytest.fixture
def initialised(blank_postgres, state):
    """Spares a test that is not about the first start the seconds that `initdb` takes."""
    shutil.copytree(blank_postgres, state / "postgres")


def record(state, name="postgres"):
    return json.loads((state / name / "server.json").read_text())


def server(state, name="postgres"):
    return psutil.Process(record(state, name)["pid"])


def ends(process):
    for _ in range(100):
        try:
            if not process.is_running() or process.status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.02)
    return False


def value(services, query):
    return services.postgres().execute(query).fetchone()[0]


def holding(command):
    process = command(HOLD)
    assert process.stdout.readline() == "ready\n", process.stderr.read()
    return process


def test_status_and_down_make_nothing(open_services, state):
    services = open_services()
    services.down()
    assert services.status()["postgres"] == services.status()["neo4j"] == "stopped"
    assert not state.parent.exists()


def test_postgres_is_private_and_keeps_its_data(open_services, state, tmp_path):
    services = open_services()
    services.postgres().execute("CREATE EXTENSION vector; CREATE TABLE t AS SELECT '東京' AS name")
    process = server(state)
    assert value(services, "SHOW listen_addresses") == ""
    assert value(services, "SELECT 'B' < 'a'")
    assert process.uids().effective != 0
    assert stat.S_IMODE((state / "postgres/password").stat().st_mode) == 0o600
    assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o700

    services.close()
    services.close()

    assert ends(process)
    assert not Path(record(state)["endpoint"]).exists()
    assert value(services, "SELECT name FROM t") == "東京"


@pytest.mark.usefixtures("initialised")
def test_the_last_holder_stops_the_server(open_services, state):
    first, second = open_services(), open_services()
    first.postgres()
    second.postgres()
    process = server(state)
    first.close()
    assert value(second, "SELECT 1") == 1
    second.close()
    assert ends(process)


def test_commands_that_begin_together_share_one_server(command, open_services):
    for process in [command(HOLD) for _ in range(3)]:
        assert process.stdout.readline() == "ready\n", process.stderr.read()
    assert (
        value(open_services(), "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'exonym'") == 4
    )


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.usefixtures("initialised")
def test_a_signal_leaves_no_server(command, state, number):
    holder = holding(command)
    process = server(state)
    holder.send_signal(number)
    assert holder.wait(30) != 0
    assert ends(process)


def test_a_program_that_forgets_to_close_leaves_no_server(command, open_services, state):
    assert command("services.postgres()").wait(60) == 0
    assert (state / "postgres/data").exists()
    assert open_services().status()["postgres"] == "stopped"


@pytest.mark.usefixtures("initialised")
def test_an_orphan_is_taken_over(command, open_services, state):
    holder = holding(command)
    orphan = server(state)
    holder.kill()
    holder.wait()
    services = open_services()
    assert "left by a killed command" in services.status()["postgres"]
    services.postgres()
    assert server(state) == orphan
    services.close()
    assert ends(orphan)


@pytest.mark.usefixtures("initialised")
def test_a_crashed_server_starts_again_and_its_reused_pid_is_spared(open_services, state):
    services = open_services()
    services.postgres().execute("CREATE TABLE t AS SELECT 7 AS n")
    server(state).kill()
    with subprocess.Popen(["sleep", "100"]) as bystander:
        try:
            (state / "postgres/server.json").write_text(json.dumps({**record(state), "pid": bystander.pid}))
            assert value(open_services(), "SELECT n FROM t") == 7
            assert bystander.poll() is None
        finally:
            bystander.kill()


@pytest.mark.usefixtures("initialised")
def test_down_waits_for_a_running_command(command, open_services, state):
    holder = holding(command)
    progress = Warnings()
    services = open_services(progress=progress)
    services.down()
    assert progress.messages == ["Postgres is in use by a running command, and stops when that ends."]
    assert "in use" in services.status()["postgres"]
    holder.terminate()
    holder.wait(30)
    assert services.status()["postgres"] == "stopped"


@pytest.mark.usefixtures("initialised")
def test_a_copy_of_a_running_project_is_independent(open_services, state, tmp_path):
    original = open_services()
    original.postgres().execute("CREATE TABLE t AS SELECT 1 AS n")
    original.postgres().execute("CHECKPOINT")
    shutil.copytree(state, tmp_path / "copy")
    with open_services(tmp_path / "copy") as copy:
        assert copy.status()["postgres"] == "stopped"
        assert value(copy, "UPDATE t SET n = n + 1 RETURNING n") == 2
    assert value(open_services(), "SELECT n FROM t") == 1


@pytest.mark.usefixtures("initialised")
def test_a_server_that_cannot_start_says_why(open_services, state):
    with open_services() as services:
        services.postgres()
    with (state / "postgres/data/postgresql.conf").open("a") as config:
        config.write("nonsense\n")
    with pytest.raises(ExonymError, match=r"Postgres did not start: .*contains errors. See .*server.log"):
        services.postgres()


def test_a_state_folder_that_cannot_be_made_is_explained(open_services, tmp_path):
    (tmp_path / "file").touch()
    services = open_services(tmp_path / "state")
    (tmp_path / "state").symlink_to(tmp_path / "file")
    with pytest.raises(ExonymError, match="Cannot run Postgres in"):
        services.postgres()
    (tmp_path / "state").unlink()


def test_up_outlives_its_command_and_a_moved_project_keeps_its_data(command, open_services, state, tmp_path):
    with open_services() as services:
        services.warm_neo4j()  # Stopped in the middle of its very first start.
    output, errors = command("with services: print(services.up())").communicate(timeout=200)
    assert not errors
    kept = [server(state, name) for name in ("postgres", "neo4j")]
    with services:
        services.neo4j().execute_query("CREATE (:City {name: '東京'})")
        shown = output + str(services.status())
    assert services.status()["neo4j"].endswith("(kept up)")
    assert [server(state, name) for name in ("postgres", "neo4j")] == kept
    assert {c.laddr.ip for c in kept[1].net_connections() if c.status == "LISTEN"} <= {
        "127.0.0.1",
        "::ffff:127.0.0.1",
    }
    for name in ("postgres", "neo4j"):
        assert (state / name / "password").read_text().strip() not in shown
    services.down()
    assert all(ends(process) for process in kept)

    moved = open_services(state.rename(tmp_path / "moved"))
    assert moved.neo4j().execute_query("MATCH (c:City) RETURN c.name").records[0][0] == "東京"
    moved.close()
    assert moved.status()["neo4j"] == "stopped"
    assert not state.exists()
