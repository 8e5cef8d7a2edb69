"""The builder of a series' lanes, and of the replays of the battles fought in them."""

from vbattle_engine.battle import Battle
from vbattle_runner.minds.mind_handle import MindHandle
from vbattle_runner.play.lane import Lane
from vbattle_runner.play.plan import RunPlan
from vbattle_runner.play.schedule import Lineup, Schedule
from vbattle_runner.tournament.setup_builder import MindRole, SetupWithRoles
from vbattle_schemas.events import RULES_VERSION
from vbattle_schemas.records.results import Replay


class LaneBuilder:
    """The source of a series' lanes, and the holder of its replays until a batch takes them.

    A Driver calls this and not its Series, since a cycle would keep old series' minds alive.
    """

    def __init__(self, plan: RunPlan, series: int, handles: dict[MindRole, MindHandle]) -> None:
        self._plan = plan
        self._series = series
        self._handles = handles
        self._factions = list(plan.tournament.factions)
        self._replays: list[Replay] = []
        self.schedule = Schedule(plan.tournament, plan.seed, series, plan.replays)

    @property
    def events_waiting(self) -> int:
        """The number of events in the replays that have not been taken."""
        return sum(len(replay.events) for replay in self._replays)

    def build(self, lineup: Lineup, map_number: int) -> Lane:
        """A new lane for a lineup. A tournament has one map, so `map_number` is unused."""
        built, compiled = self._plan.setups.prepare(self._plan.loaded, lineup)
        return lane_for(Battle(compiled), built, self._handles, lineup)

    def keep(self, lane: Lane) -> None:
        """Keep the replay of the battle that has just ended in a lane."""
        plan = self._plan
        minds = [plan.tournament.factions[name].mind.label for name in self.names(lane.lineup)]
        replay = replay_of(lane, self.schedule, plan.run, plan.seed, self._series, minds)
        self._replays.append(replay)

    def take_replays(self, stop: int) -> list[Replay]:
        """Remove and return the replays of the battles before `stop`, in order."""
        taken = [replay for replay in self._replays if replay.number < stop]
        self._replays = [replay for replay in self._replays if replay.number >= stop]
        return sorted(taken, key=lambda replay: replay.number)

    def names(self, lineup: Lineup) -> tuple[str, ...]:
        return tuple(self._factions[index] for index in lineup)


def lane_for(
    battle: Battle, built: SetupWithRoles, handles: dict[MindRole, MindHandle], lineup: Lineup
) -> Lane:
    """A lane for a battle, with the handle of each bout's role."""
    roles = [built.roles[bout.side, bout.path] for bout in battle.bouts]
    return Lane(battle, [handles[role] for role in roles], lineup)


def replay_of(
    lane: Lane, schedule: Schedule, run: str, seed: int, series: int, minds: list[str]
) -> Replay:
    """The replay of the battle that has just ended in a lane. `minds` names each side's mind."""
    return Replay(
        run=run,
        series=series,
        number=lane.number,
        dice=schedule.seed_number(lane.number),
        rules_version=RULES_VERSION,
        setup=lane.battle.setup,
        events=lane.battle.events(),
        notes=lane.notes(),
        minds=minds,
        seed=seed,
    )
