"""The memories of one series' minds, and the changes to them that are to be stored."""

from typing import Any

from vbattle_runner.minds.factory import memory_owner
from vbattle_runner.tournament.setup_builder import MindRole
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.records.memory import MemoryWatch, as_json
from vbattle_schemas.records.results import Memories
from vbattle_world.mind import Mind


class SeriesMemory:
    """One series' own copy of the memories that the run started from."""

    def __init__(self, found: Memories, roles: list[MindRole]) -> None:
        found = {name: found.get(name, {}) for name in map(memory_owner, roles)}
        self.contents: dict[str, dict[str, Any]] = as_json(found)
        self.changed: set[str] = set()
        self._watches = {name: MemoryWatch(memory) for name, memory in found.items()}
        self._unstored: Memories = {}

    def put_back(self, changes: Memories) -> None:
        """Have the next call of `changes` give these again."""
        self._unstored = changes

    def changes(self, minds: dict[MindRole, Mind]) -> Memories:
        """The keys that these minds have changed since the last call, by memory."""
        changes, self._unstored = self._unstored, {}
        for role, mind in minds.items():
            name = memory_owner(role)
            try:
                changed = self._watches[name].changes(mind.memory)
            except VBattleError as error:
                raise VBattleError(f"the mind of {role.faction}: {error}") from error
            if changed:
                changes[name] = changes.get(name, {}) | changed
        self.changed.update(changes)
        return changes

    def changed_contents(self) -> Memories:
        """The whole of each memory that has changed, as `changes` last saw it."""
        return {name: self._watches[name].contents() for name in sorted(self.changed)}
