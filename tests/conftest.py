import signal

pytest_plugins = [
    "tests.support.services",
    "tests.support.databases",
    "tests.support.fixtures",
    "tests.support.browser",
    "tests.support.dask_cluster",
    "tests.support.trainers",
]

# A shell's background job ignores Ctrl-C, and so would the programs that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_collection_modifyitems(items):
    """The slowest goes early, or it would end the run alone on one worker."""
    items.sort(key=lambda item: item.get_closest_marker("packaging") is None)
