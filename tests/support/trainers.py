"""The marker of the tests that need PyTorch and other people's trainers."""

from importlib.util import find_spec

import pytest

from tests.support.services import missing


def pytest_configure(config):
    config.addinivalue_line("markers", "trainers: needs tests/rl/requirements.txt")


@pytest.hookimpl(tryfirst=True)  # Before xdist reads the marks.
def pytest_collection_modifyitems(items):
    for item in items:
        if item.get_closest_marker("trainers"):  # One worker, so that PyTorch is imported once.
            item.add_marker(pytest.mark.xdist_group("trainers"))


def pytest_runtest_setup(item):
    if item.get_closest_marker("trainers") and not find_spec("torchrl"):
        missing("PyTorch and the trainers are not installed: make trainers")
