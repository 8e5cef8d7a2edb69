"""A contest with a real broker of each kind, for the tests of a module to share."""

import functools

import pytest

from tests.support.contest_setup import gateway_of, make_contest
from tests.support.services import installed
from tests.support.starter_projects import build
from vbattle_broker.transport import connect
from vbattle_contest.admin.local_stack import broker_for
from vbattle_runner.scaffold import MIND_FILES

ENTRANTS = ["Ann", "Bob", "Eve", "Services", "Drizzle", "Deluge", "Perl", *MIND_FILES]


@pytest.fixture(scope="module", params=["rabbitmq", "activemq"])
def served(request, tmp_path_factory):
    """A contest, and its broker, which is running behind its gateway."""
    contest = make_contest(tmp_path_factory.mktemp("contest"), ENTRANTS, request.param)
    with installed(broker_for, contest=contest) as broker, gateway_of(contest):
        yield contest, broker


@pytest.fixture
def contest(served):
    return served[0]


@pytest.fixture
def engine(contest):
    with connect(contest.broker_url, timeout=30) as transport:
        yield transport


@pytest.fixture(scope="session")
def starter(tmp_path_factory):
    """Gives the command of a language's starter, which is compiled once."""
    return functools.cache(lambda language: build(tmp_path_factory.mktemp(language), language))
