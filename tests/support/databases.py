"""Fixtures that run a test on each kind of database, and plain SQL against any of them."""

from decimal import Decimal

import pytest
from sqlalchemy import text

from vbattle_recorder.store import Store


@pytest.fixture
def sqlite_url(tmp_path):
    return str(tmp_path / "results 100%?.db")


@pytest.fixture(params=["sqlite_url", "postgres_url", "mariadb_url"])
def url(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def store(url):
    with Store(url) as store:
        yield store


def query(url, sql):
    """Each row of a query as a dict. The servers' decimal numbers become floats."""
    with Store(url) as store, store._database.transaction() as connection:
        return [
            {name: float(value) if isinstance(value, Decimal) else value for name, value in row}
            for row in (each.items() for each in connection.execute(text(sql)).mappings())
        ]
