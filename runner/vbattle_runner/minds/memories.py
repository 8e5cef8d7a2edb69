"""Joins the memories of a run's minds to those in its database."""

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

logger = logging.getLogger(__name__)

_WATCH_SECONDS, _GLANCES = 3.0, 10


def homes_of(
    roles: list[MindRole], given: GivenMinds, folder: Path, database: Path | None
) -> dict[str, str | None]:
    """For each memory's name, what tells its mind from a namesake elsewhere, if one could be.

    Paths start from the `database`, if that is a file, so that a project can be moved with it.
    """

    def place(path: str | Path) -> str:
        path = Path(path).resolve()
        with suppress(ValueError):  # It may be on another drive.
            path = Path(os.path.relpath(path, database.resolve().parent)) if database else path
        return path.as_posix()

    def home(role: MindRole) -> str | None:
        if role.spec.memory or role.spec.remote:
            return None
        if mind := given_for(role, given):
            kind = type(mind) if isinstance(mind, Mind) else mind
            file = getattr(sys.modules.get(kind.__module__), "__file__", None)
            return f"{place(file) if file else kind.__module__}:{kind.__qualname__}"
        source = split_reference(role.spec.use or "")[0]
        if source.endswith(".py"):
            return place(folder / source.replace("\\", "/"))
        return place(folder) if role.spec.command else None

    return {memory_owner(role): home(role) for role in roles}


class RunMemories:
    """Minds know a memory by its name, and the database by its owner."""

    def __init__(
        self,
        database: MemoryStore,
        homes: dict[str, str | None],
        run: str,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self._database, self._run, self._sleep = database, run, sleep
        self._opened = {name: self._open(name, homes[name]) for name in sorted(homes)}
        self._set_aside: set[str] = set()
        self.changed: set[str] = set()
        """The owners of those that some series has left changed."""

    @property
    def contents(self) -> Memories:
        return {name: opened.content for name, opened in self._opened.items()}

    def latest(self) -> Memories:
        """As they are stored now."""
        return {name: self._database.recall(each.owner) for name, each in self._opened.items()}

    def resume(self, found: Memories) -> None:
        """The run began with these. One that another run has changed since is left to that run."""
        for name, opened in self._opened.items():
            if opened.writer not in (None, self._run) and opened.content != found.get(name):
                self._set_aside.add(name)
                owner = printable(opened.owner)
                logger.warning(
                    f"run {opened.writer} has since changed the memory '{owner}', and later "
                    "runs start from that. For this run's, use `vbattle export --memory`"
                )

    def address(self, batch: Batch) -> None:
        """Put the memories in a batch under their owners."""
        changes = {n: each for n, each in batch.memories.items() if n not in self._set_aside}
        batch.memory_versions = {self._opened[n].owner: self._opened[n].version for n in changes}
        batch.memories = self._by_owner(changes)
        batch.series_memories = self._by_owner(batch.series_memories)
        self.changed.update(batch.series_memories)

    def _by_owner(self, memories: Memories) -> Memories:
        return {self._opened[name].owner: memory for name, memory in memories.items()}

    def _open(self, name: str, home: str | None) -> OpenedMemory:
        """A run that was killed looks as if it still played, so one that does is watched."""
        first = opened = self._database.open_memory(name, home)
        for _ in range(_GLANCES):
            if opened.writers_battles is None or opened.writer == self._run:
                break
            if opened.writers_battles != first.writers_battles:
                raise VBattleError(
                    f"run {opened.writer} is playing, and changing the memory "
                    f"'{printable(opened.owner)}'. Wait for it to end, or give this mind a "
                    "`memory:` name of its own"
                )
            self._sleep(_WATCH_SECONDS / _GLANCES)
            opened = self._database.open_memory(name, home)
        if opened.owner != name and not opened.version:
            logger.info(
                f"the memory '{printable(name)}' is that of a mind in another place, so this one "
                f"has its own, '{printable(opened.owner)}'"
            )
        return opened
