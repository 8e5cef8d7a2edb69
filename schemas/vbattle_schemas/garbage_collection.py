"""Less frequent garbage collection, for work that makes many objects and few cycles."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def relaxed_gc(objects: int = 100_000) -> Iterator[None]:
    """Inside, the collector waits for so many new objects, instead of a few hundred."""
    threshold, *older = gc.get_threshold()
    if not 0 < threshold < objects:  # It is off, or other work has done this and will undo it.
        yield
        return
    gc.set_threshold(objects, *older)
    try:
        yield
    finally:
        gc.set_threshold(threshold, *older)
