# build: face
"""The Python object that owns a pool, and so keeps its records alive."""

from vbattle_core.language import Face, Pool, check_pool, close_pool, internal, open_pool


class Memory(Face):
    """Frees its pool when it dies. It keeps its parent, into which its records may point."""

    pool: Pool
    _parent: "Memory | None"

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
        """Raise the failure of any allocation here or in a parent, which the core could not."""
        check_pool(self.pool)
