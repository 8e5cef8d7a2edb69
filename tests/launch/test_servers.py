"""Local servers: finding, starting, crashing and cleaning up."""

import socket
import subprocess
import sys
from pathlib import Path

import psycopg
import pytest

from tests.support.mariadb import MariaDB
from tests.support.services import installed
from tests.support.waiting import eventually
from vbattle_launch import process
from vbattle_launch.servers import (
    ActiveMQ,
    MissingProgramError,
    PostgreSQL,
    RabbitMQ,
    brokers,
)
from vbattle_launch.servers.supervisor import Supervisor
from vbattle_recorder.store import Store
from vbattle_schemas.errors import InputError, VBattleError


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.parametrize("make", [RabbitMQ, ActiveMQ, PostgreSQL, MariaDB])
def test_a_missing_program_comes_with_its_install_line(make, monkeypatch):
    monkeypatch.delenv("ACTIVEMQ_HOME", raising=False)
    for module in (process, brokers):
        monkeypatch.setattr(module, "candidates", lambda *_: iter(()))
    with pytest.raises(MissingProgramError, match="sudo apt install"):
        make()


def test_data_outlives_a_crash(postgres, postgres_url):
    with psycopg.connect(postgres_url) as connection:
        connection.execute("CREATE TABLE kept AS SELECT 7")
    postgres.kill()
    assert not is_listening(postgres.port)
    postgres.start()
    with psycopg.connect(postgres_url) as connection:
        assert connection.execute("SELECT * FROM kept").fetchall() == [(7,)]


def test_mariadb_serves_an_empty_database(mariadb_url):
    with Store(mariadb_url) as store:
        assert store.open().runs() == []


@pytest.mark.services
def test_a_failed_start_shows_the_log(tmp_path):
    (tmp_path / "data").touch()
    server = installed(MariaDB, folder=tmp_path)
    with pytest.raises(VBattleError, match=r"(?s)MariaDB exited .* log ends:.*ERROR"):
        server.start()


def test_a_port_in_use_is_named(postgres):
    port = postgres.port
    with pytest.raises(VBattleError, match=f"port {port} is not free"), PostgreSQL(port=port):
        pass


@pytest.mark.services
def test_nothing_outlives_a_killed_parent():
    installed(PostgreSQL).close()
    script = (
        "from vbattle_launch.servers import PostgreSQL\n"
        "server = PostgreSQL(); server.start()\n"
        "print(server.port, server.folder, flush=True); input()"
    )
    with subprocess.Popen(
        [sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
    ) as parent:
        port, folder = parent.stdout.readline().strip().split(" ", 1)
        assert is_listening(int(port))
        parent.kill()
    eventually(lambda: not is_listening(int(port)) and not Path(folder).exists(), seconds=20)


def test_a_folder_serves_one_supervisor_at_a_time(tmp_path):
    with Supervisor(tmp_path / "stack") as first:
        first._claim_folder("unused")
        with Supervisor(tmp_path / "stack") as second, pytest.raises(InputError, match="in use"):
            second._claim_folder("in use")
    with Supervisor(tmp_path / "stack") as third:
        third._claim_folder("still in use")
