"""A quick start and exit for a command, most of whose time on a small input goes to imports."""

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def importing() -> Iterator[None]:
    """Keep the modules that are imported inside from the garbage collector, now and at exit.

    They hold no garbage, but searching them would take a quarter of a short command's time. Do not
    run the user's code inside: its objects would never be finalised.
    """
    known = len(sys.modules)
    gc.disable()
    try:
        yield
    finally:
        if len(sys.modules) > known:
            gc.freeze()
        gc.enable()
