"""A quick start and exit for a command, most of whose time on a small input goes to imports."""

import gc
import sys
from collections.abc import Callable, Iterator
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


def on_large_stack(call: Callable[[], object]) -> None:
    """Call a function with room on Python's stack for all the frames that it is likely to need.

    Python maps its stack 16 KB at a time, and unmaps each piece as soon as it is empty. So a loop
    of calls that happens to cross a boundary, as in NumPy's import, makes two system calls a turn.
    """
    call()


# A frame of just over half a megabyte gets a piece of a whole one, and never touches its own part.
on_large_stack.__code__ = on_large_stack.__code__.replace(co_stacksize=1 << 16)
