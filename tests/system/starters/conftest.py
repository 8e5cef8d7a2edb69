import functools

import pytest

from tests.support.services import route_url
from tests.support.starter_projects import PROGRAMS, build


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """Gives the command of a language's starter, which is compiled once."""
    return functools.cache(lambda language: build(tmp_path_factory.mktemp(language), language))


@pytest.fixture(params=PROGRAMS)
def program(request, built):
    return built(request.param)


@pytest.fixture
def one_broker(broker):
    return route_url(broker("activemq"), "activemq")
