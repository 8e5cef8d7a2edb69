# build: face
"""What a remote mind has been told of one side's part in one battle."""

from typing import Any

from vbattle_broker.protocol.codec import Data
from vbattle_broker.protocol.engine_side.writer import (
    Writer,
    close_list,
    close_map,
    open_list,
    open_map,
    open_table,
    write_key,
    write_name,
    write_named_number,
    write_number,
    write_real,
    write_truth,
)
from vbattle_core.language import Array, Face, Long, internal, view_of
from vbattle_core.memory import Memory
from vbattle_world.views.base_view import BaseView
from vbattle_world.views.bout import Bout
from vbattle_world.views.knowledge import FighterRecord, Knowledge
from vbattle_world.views.known_battle import KnownBattle


class BoutStream(Face):
    """It is in use from a battle's start until the turn that tells of its end is closed."""

    id: Long
    setup: int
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
    before: "BoutStream | None"
    """That of the lane's last battle. The two take turns."""
    _known: KnownBattle
    _memory: Memory
    _edits: int
    # The lane may have gone on to another battle by the time that these are written.
    _number: int
    _side: int
    _team: int
    _noting: bool
    _faction: str
    _seeds: list[Any]  # A path and then a seed, for each of the mind's roles.
    _result: Any
    _reason: Any
    _rewards: list[Any]  # An actor and then a reward, for each view.

    def __init__(self, bout: Bout, setup: int) -> None:
        self._known, self.knowledge, self._memory = bout.knowledge, bout.record.knowledge, Memory()
        self.told.allocate(self._memory.pool, len(self.knowledge.fighters))
        self.setup, self._side, self._team = setup, bout.side, bout.team
        self._faction, self._seeds, self._rewards, self.terrain = bout.faction, [], [], {}

    @internal
    def open(self, id: Long, bout: Bout) -> None:
        """For a new battle in the same lane."""
        self.id, self.epoch, self.turn, self._edits = id, -1, -1, 0
        self._number, self._noting = bout.record.number, bout.record.noting
        self.told.zero()
        self.terrain.clear()
        del self._seeds[:], self._rewards[:]

    @internal
    def begin(self, bout: Bout) -> None:
        self._seeds.append(bout.path)
        self._seeds.append(bout.record.seed)

    @internal
    def end(self, bout: Bout) -> None:
        self._result, self._reason = bout.result, bout.reason
        view: BaseView
        for view in bout.every_view:
            if view.id >= len(self.told) or self.knowledge.fighters[view.id].known:
                self._rewards.append(view.id)
                self._rewards.append(view.record.reward)

    @internal
    def write_start(self, writer: Writer) -> None:
        write_key(writer, b"start")
        outer = open_map(writer, 7)
        write_number(writer, b"battle", self._number)
        write_number(writer, b"setup", self.setup)
        _write_text(writer, b"faction", self._faction)
        write_number(writer, b"side", self._side)
        write_number(writer, b"team", self._team)
        write_key(writer, b"seeds")
        around = open_table(writer, len(self._seeds) // 2)
        for at in range(0, len(self._seeds), 2):
            path: bytes = self._seeds[at].encode()
            write_named_number(writer, view_of(path), self._seeds[at + 1])
        close_map(writer, around)
        write_key(writer, b"noting")
        write_truth(writer, self._noting)
        close_map(writer, outer)

    @internal
    def write_end(self, writer: Writer) -> None:
        write_key(writer, b"end")
        outer = open_map(writer, 3)
        _write_text(writer, b"result", self._result)
        _write_text(writer, b"reason", self._reason)
        write_key(writer, b"rewards")
        open_list(writer, len(self._rewards) // 2)
        for at in range(0, len(self._rewards), 2):
            around = open_map(writer, 2)
            write_number(writer, b"actor", self._rewards[at])
            write_key(writer, b"reward")
            digits: bytes = digits_of(self._rewards[at + 1])
            write_real(writer, self._rewards[at + 1], view_of(digits))
            close_map(writer, around)
        close_list(writer)
        close_map(writer, outer)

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


def digits_of(reward: float) -> bytes:
    """What `write_real` needs: the number as JSON, unless it is whole."""
    return b"" if -1e15 < reward < 1e15 and reward % 1 == 0 else repr(reward).encode()


def _write_text(writer: Writer, key: bytes, text: str) -> None:
    encoded: bytes = text.encode()
    write_key(writer, view_of(key))
    write_name(writer, view_of(encoded))
