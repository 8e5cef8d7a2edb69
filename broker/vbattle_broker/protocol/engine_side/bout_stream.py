# build: face
"""What a remote mind has been told of one side's part in one battle."""

from typing import Any

from vbattle_broker.protocol.codec import Data
from vbattle_core.language import Array, Face, Long, internal
from vbattle_core.memory import Memory
from vbattle_world.views.bout import Bout
from vbattle_world.views.knowledge import FighterRecord, Knowledge
from vbattle_world.views.known_battle import KnownBattle


class BoutStream(Face):
    """It lasts from the battle's start until the turn that tells of its end is closed."""

    id: Long
    start: Any
    playing: int
    """How many of the mind's roles have yet to hear of its end."""
    epoch: Long
    """That of its builder, when the mind was last told it from the start. Negative until then."""
    turn: Long
    """The number of the turn that has its latest entry,"""
    entry: int
    """and that entry's place in it."""
    terrain: dict[int, Data]
    """The last that was told of each spot that has changed."""
    knowledge: Knowledge
    told: Array[FighterRecord]
    _known: KnownBattle
    _memory: Memory
    _edits: int

    def __init__(self, id: Long, bout: Bout, setup: int) -> None:
        self.id, self.epoch, self.turn, self.terrain = id, -1, -1, {}
        self._known, self.knowledge, self._memory = bout.knowledge, bout.record.knowledge, Memory()
        self.told.allocate(self._memory.pool, len(self.knowledge.fighters))
        self.start = {
            "battle": bout.record.number,
            "setup": setup,
            "faction": bout.faction,
            "side": bout.side,
            "team": bout.team,
            "seeds": {},
            "noting": bout.record.noting,
        }

    @internal
    def changed_terrain(self) -> list[Data] | None:
        """The cells that differ from what was last told, which they now become."""
        if not self.knowledge.has_map or self.knowledge.terrain.edits == self._edits:
            return None
        terrain, names = self.knowledge.terrain, list(self._known.map.hexmap.terrains)
        self._edits = terrain.edits
        changed = []
        for spot in sorted([each for each in terrain.changed]):
            cell = self._known.cell_at(spot)
            first = {"cell": cell, "terrain": names[terrain.start.kinds[spot]], "smoke": False}
            now = {
                "cell": cell,
                "terrain": names[terrain.kinds[spot]],
                "smoke": terrain.smoky[spot],
            }
            if now != self.terrain.get(spot, first):
                self.terrain[spot] = now
                changed.append(now)
        return changed
