"""The builder of a series' lanes, and of the replays of the battles fought in them."""

import logging
from collections.abc import Hashable

from vbattle_engine.battle import Battle, layout_of
from vbattle_runner.minds.mind_handle import MindHandle
from vbattle_runner.play.lane import Lane
from vbattle_runner.play.plan import RunPlan
from vbattle_runner.play.schedule import Lineup, Schedule
from vbattle_runner.tournament.setup_builder import MindRole, SetupWithRoles
from vbattle_schemas.events import RULES_VERSION
from vbattle_schemas.records.results import Replay
from vbattle_world.setup.compiled_setup import CompiledSetup

log = logging.getLogger(__name__)

_IDLE_BYTES = 128 * 2**20
# About what a lane takes, with its minds' caches and its share of a compiled setup.
_BYTES_PER_WARRIOR = 6000
_BYTES_PER_CELL = 40
_MOST_UNSHARED = 128  # So few battles stay in the processor's cache, and need no rebinding.
_MOST_SHARED = 64


class LaneBuilder:
    """The source of a series' lanes, and the holder of its replays until a batch takes them.

    A Driver calls this and not its Series, since a cycle would keep old series' minds alive.
    """

    def __init__(self, plan: RunPlan, series: int, handles: dict[MindRole, MindHandle]) -> None:
        self._plan = plan
        self._series = series
        self._handles = {(role.faction, role.path): handle for role, handle in handles.items()}
        self._factions = list(plan.tournament.factions)
        self._replays: list[Replay] = []
        self.schedule = Schedule(plan.tournament, plan.seed, series, plan.replays)
        self.most_events = plan.most_events
        self._standby_events = plan.standby_events
        self._has_warned = False
        cells = sum(map(len, plan.tournament.map.rows)) if plan.tournament.map else 0
        lane_bytes = _BYTES_PER_WARRIOR * plan.roles.most_warriors + _BYTES_PER_CELL * cells
        self.most_idle = max(_IDLE_BYTES // lane_bytes, 1)
        """How many lanes may wait for their lineup to come round again."""
        # A mind in Python may keep its views, which must go on showing its own faction.
        is_compiled = all(handle.has_policy for handle in handles.values())
        may_share = is_compiled and plan.tournament.lanes == 1
        self._most_shared = min(_MOST_SHARED, self.most_idle // 8) if may_share else 0
        self._shared: dict[Hashable, Battle] = {}  # By layout.
        self._built = 0

    @property
    def events_waiting(self) -> int:
        """The number of events in the replays that have not been taken."""
        return sum(len(replay.events) for replay in self._replays)

    def build(self, lineup: Lineup, map_number: int) -> Lane:
        """A new lane for a lineup. A tournament has one map, so `map_number` is unused."""
        factions = tuple(map(self._factions.__getitem__, lineup))
        compiled = self._plan.setups.of(self._plan.loaded).compiled(lineup, factions)
        shared = self._shared_battle(compiled)
        battle = shared or Battle(compiled)
        handles = [self._handles[factions[bout.side], bout.path] for bout in battle.bouts]
        lane = Lane(battle, handles, lineup, compiled if shared else None)
        lane.keep_first_faults(self._standby_events)
        return lane

    def keep(self, lane: Lane) -> None:
        """Keep the replay of the battle that has just ended in a lane, unless it is too long."""
        plan = self._plan
        if lane.battle.event_count >= self.most_events:
            self._warn_of_length(lane.number)
            return
        factions = lane.battle.compiled.factions
        minds = [plan.tournament.factions[name].minds_label for name in factions]
        replay = replay_of(lane, self.schedule, plan.run, plan.seed, self._series, minds)
        self._replays.append(replay)

    def take_replays(self, stop: int) -> list[Replay]:
        """Remove and return the replays of the battles before `stop`, in order."""
        taken = [replay for replay in self._replays if replay.number < stop]
        self._replays = [replay for replay in self._replays if replay.number >= stop]
        return sorted(taken, key=lambda replay: replay.number)

    def _shared_battle(self, compiled: CompiledSetup) -> Battle | None:
        """The battle in which a new lane takes turns with others, once lanes are many."""
        self._built += 1
        if self._built <= _MOST_UNSHARED or not self._most_shared:
            return None
        layout = layout_of(compiled)
        if layout not in self._shared and len(self._shared) < self._most_shared:
            self._shared[layout] = Battle(compiled)
        return self._shared.get(layout)

    def _warn_of_length(self, number: int) -> None:
        if not self._has_warned:
            log.warning(
                f"battle {self._series}:{number} reached the limit of {self.most_events:,} events, "
                "so its replay is not kept, nor that of any other as long. The results are stored"
            )
        self._has_warned = True


def lane_for(
    battle: Battle, built: SetupWithRoles, handles: dict[MindRole, MindHandle], lineup: Lineup
) -> Lane:
    """A lane for a battle, with the handle of each bout's role."""
    roles = [built.roles[bout.side, bout.path] for bout in battle.bouts]
    return Lane(battle, [handles[role] for role in roles], lineup)


def replay_of(
    lane: Lane, schedule: Schedule, run: str, seed: int, series: int, minds: list[str]
) -> Replay:
    """Take the replay of the battle that has just ended in a lane. `minds` are each side's."""
    return Replay(
        run=run,
        series=series,
        number=lane.number,
        dice=schedule.seed_number(lane.number),
        rules_version=RULES_VERSION,
        setup=lane.battle.setup,
        events=lane.battle.take_events(),
        notes=lane.notes(),
        minds=minds,
        seed=seed,
    )
