"""The memories of a run's minds, as its database stores them."""

import logging
import os
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from vbattle_runner.minds.factory import memory_owner
from vbattle_runner.minds.user_code import split_reference
from vbattle_runner.tournament.setup_builder import MindRole
from vbattle_runner.tournament.validation import GivenMinds, given_for
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.interfaces import MemoryStore
from vbattle_schemas.reading import printable
from vbattle_schemas.records.memory import OpenedMemory
from vbattle_schemas.records.results import Batch, Memories
from vbattle_world.mind import Mind

log = logging.getLogger(__name__)

_POLLING_SECONDS, _POLLS = 3.0, 10


def memory_homes(
    roles: list[MindRole], given: GivenMinds, folder: Path, database: Path | None
) -> dict[str, str | None]:
    """The home of each memory, by name: the path or class of the mind that it belongs to.

    A home tells apart minds of one name in different projects. It is None for a memory that needs
    none: a named one, or that of a remote or installed mind. Paths start from the `database`, if
    that is a file, so that a project can be moved with it.
    """

    def relative(path: str | Path) -> str:
        path = Path(path).resolve()
        with suppress(ValueError):  # It may be on another drive.
            path = Path(os.path.relpath(path, database.resolve().parent)) if database else path
        return path.as_posix()

    def home(role: MindRole) -> str | None:
        if role.spec.memory or role.spec.remote:
            return None
        if mind := given_for(role, given):
            mind_type = type(mind) if isinstance(mind, Mind) else mind
            file = getattr(sys.modules.get(mind_type.__module__), "__file__", None)
            return f"{relative(file) if file else mind_type.__module__}:{mind_type.__qualname__}"
        source = split_reference(role.spec.use or "")[0]
        if source.endswith(".py"):
            return relative(folder / source.replace("\\", "/"))
        return relative(folder) if role.spec.command else None

    return {memory_owner(role): home(role) for role in roles}


class RunMemories:
    """The stored memories that one run has opened.

    Minds know a memory by its name, and the database knows it by its owner. Making this raises
    VBattleError if another run is changing one of the memories.
    """

    def __init__(
        self,
        database: MemoryStore,
        homes: dict[str, str | None],
        run: str,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self._database, self._run, self._sleep = database, run, sleep
        self._opened = {name: self._open(name, homes[name]) for name in sorted(homes)}
        self._read_only: set[str] = set()
        self.changed: set[str] = set()
        """The owners of the memories that some series has changed."""

    @property
    def contents(self) -> Memories:
        """Each memory as it was when it was opened, by name."""
        return {name: opened.content for name, opened in self._opened.items()}

    def latest(self) -> Memories:
        """Each memory as it is stored now, by name."""
        return {name: self._database.recall(each.owner) for name, each in self._opened.items()}

    def resume(self, found: Memories) -> None:
        """Stop writing any memory that another run has changed since this run `found` it."""
        for name, opened in self._opened.items():
            if opened.writer not in (None, self._run) and opened.content != found.get(name):
                self._read_only.add(name)
                owner = printable(opened.owner)
                log.warning(
                    f"run {opened.writer} has since changed the memory '{owner}', and later "
                    "runs start from that. For this run's, use `vbattle export --memory`"
                )

    def key_by_owner(self, batch: Batch) -> None:
        """Change the keys of a batch's memories from names to owners, for the database."""
        changes = {n: each for n, each in batch.memories.items() if n not in self._read_only}
        batch.memory_versions = {self._opened[n].owner: self._opened[n].version for n in changes}
        batch.memories = self._by_owner(changes)
        batch.series_memories = self._by_owner(batch.series_memories)
        self.changed.update(batch.series_memories)

    def _by_owner(self, memories: Memories) -> Memories:
        return {self._opened[name].owner: memory for name, memory in memories.items()}

    def _open(self, name: str, home: str | None) -> OpenedMemory:
        """A killed run still looks as if it plays, so poll a writer to see if it makes progress."""
        first = opened = self._database.open_memory(name, home)
        for _ in range(_POLLS):
            if opened.writers_battles is None or opened.writer == self._run:
                break
            if opened.writers_battles != first.writers_battles:
                raise VBattleError(
                    f"run {opened.writer} is playing, and changing the memory "
                    f"'{printable(opened.owner)}'. Wait for it to end, or give this mind a "
                    "`memory:` name of its own"
                )
            self._sleep(_POLLING_SECONDS / _POLLS)
            opened = self._database.open_memory(name, home)
        if opened.owner != name and not opened.version:
            log.info(
                f"the memory '{printable(name)}' is that of a mind in another place, so this one "
                f"has its own, '{printable(opened.owner)}'"
            )
        return opened
