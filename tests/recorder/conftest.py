"""Fixtures that run a test on each kind of database."""

import pytest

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
