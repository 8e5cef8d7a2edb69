# build: face
"""The Python object that owns a pool, and so keeps its records alive."""

from vbattle_core.language import Face, Pool, check_pool, close_pool, internal, open_pool


class Memory(Face):
    """The owner of a pool, which it frees when it is collected."""

    pool: Pool
    _parent: "Memory | None"  # Kept alive, since records here may point into its pool.

    def __init__(self, parent: "Memory | None" = None) -> None:
        self._parent = parent
        if parent is None:
            self.pool = open_pool(None)
        else:
            self.pool = open_pool(parent.pool)

    def __dealloc__(self) -> None:
        close_pool(self.pool)

    @internal
    def check(self) -> None:
        """Raise MemoryError if an allocation failed here or in a parent. The core cannot raise."""
        check_pool(self.pool)
