"""Polling, for tests that wait on another thread or process."""

import time


def eventually(condition, *, seconds=180, explain=lambda: "it never happened"):
    """Call `condition` until its result is true, and return that result.

    After `seconds` the test fails, with the text that `explain` returns.
    """
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, explain()
        time.sleep(0.05)
    return result
