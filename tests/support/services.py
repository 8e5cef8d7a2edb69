"""Fixtures for real brokers and databases, each started at most once in a process.

A test may `kill()` a server, but must `start()` it again: the next test shares it.
"""

import contextlib
import os
import secrets
import shutil
import subprocess

import pytest

from tests.support.mariadb import MariaDB
from vbattle_broker.config.settings import TlsListener
from vbattle_launch.servers import ActiveMQ, MissingProgramError, PostgreSQL, RabbitMQ, free_port

BROKER_FIXTURES = {"rabbitmq", "rabbitmq-stomp", "rabbitmq-amqp", "activemq", "broker"}
DATABASE_FIXTURES = {"postgres", "mariadb"}


def pytest_configure(config):
    config.addinivalue_line("markers", "services: needs a real broker or database")


@pytest.hookimpl(tryfirst=True)  # Before -m and xdist read the marks.
def pytest_collection_modifyitems(items):
    for item in items:
        used = set(getattr(item, "fixturenames", ()))
        # A parameter may name a fixture or a route, for `request.getfixturevalue`.
        parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
        named = {name.removesuffix("_url") for name in parameters if isinstance(name, str)}
        used |= named - {"broker"}
        if used & (BROKER_FIXTURES | DATABASE_FIXTURES):
            item.add_marker(pytest.mark.services)
        if used & BROKER_FIXTURES:
            item.add_marker(pytest.mark.xdist_group("brokers"))


def missing(message):
    """Fail in CI, where everything should be installed, and skip elsewhere."""
    if os.environ.get("CI", "").lower() == "true":
        pytest.fail(message, pytrace=False)
    pytest.skip(message)


def installed(kind, **options):
    """A server of this kind, not yet started."""
    try:
        return kind(**options)
    except MissingProgramError as error:
        message = str(error)
    return missing(message)


def unique_name():
    return f"test{secrets.token_hex(5)}"


def database_url(server, name):
    return f"{server.url.rpartition('/')[0]}/{name}"


def amqp_url(rabbitmq):
    return rabbitmq.url.replace("stomp:", "amqp:").rpartition(":")[0] + f":{rabbitmq.amqp_port}"


@pytest.fixture(scope="session")
def certificate(tmp_path_factory):
    """A self-signed certificate for 127.0.0.1, with key.pem beside it."""
    if not shutil.which("openssl"):
        missing("OpenSSL is not installed. Install it with: sudo apt install openssl")
    folder = tmp_path_factory.mktemp("tls")
    command = (
        "openssl req -x509 -newkey rsa:2048 -nodes -days 2 -keyout key.pem -out certificate.pem "
        "-subj /CN=vbattle-test -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return folder / "certificate.pem"


@pytest.fixture(scope="session")
def rabbitmq(certificate):
    key = certificate.with_name("key.pem")
    tls = TlsListener(str(certificate), str(key), stomp_port=free_port(), amqp_port=free_port())
    with installed(RabbitMQ, tls=tls) as server:
        yield server


@pytest.fixture(scope="session")
def activemq():
    with installed(ActiveMQ) as server:
        yield server


@pytest.fixture(scope="session")
def postgres():
    with installed(PostgreSQL) as server:
        yield server


@pytest.fixture(scope="session")
def mariadb():
    with installed(MariaDB) as server:
        yield server


@pytest.fixture
def postgres_url(postgres):
    """An empty database."""
    import psycopg

    name = unique_name()
    postgres.start()
    with psycopg.connect(postgres.url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return database_url(postgres, name)


@pytest.fixture
def mariadb_url(mariadb):
    """An empty database."""
    import pymysql

    name = unique_name()
    mariadb.start()
    connection = pymysql.connect(
        host="127.0.0.1", port=mariadb.port, user="vbattle", password=mariadb.password
    )
    with contextlib.closing(connection):
        connection.cursor().execute(f"CREATE DATABASE {name}")
    return database_url(mariadb, name)


@pytest.fixture
def broker(request):
    """Gives the server behind "rabbitmq-stomp", "rabbitmq-amqp" or "activemq", running."""

    def running(route):
        server = request.getfixturevalue(route.partition("-")[0])
        server.start()
        return server

    return running


def route_url(server, route):
    """The server's URL for this route, with a destination prefix that no other test has."""
    return f"{amqp_url(server) if route.endswith('amqp') else server.url}?prefix={unique_name()}"


@pytest.fixture(params=["rabbitmq-stomp", "activemq"])
def broker_url(request, broker):
    """STOMP on each broker."""
    return route_url(broker(request.param), request.param)


@pytest.fixture(params=["rabbitmq-stomp", "rabbitmq-amqp", "activemq"])
def any_broker_url(request, broker):
    """STOMP on each broker, and AMQP on RabbitMQ."""
    return route_url(broker(request.param), request.param)
