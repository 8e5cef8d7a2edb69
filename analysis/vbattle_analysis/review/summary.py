"""The after-action review of one battle: each plan against what happened, and who died when."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from vbattle_analysis.effects import Effects, effects_of
from vbattle_analysis.layout import round_step
from vbattle_recorder.setup_rows import has_reported_effects
from vbattle_schemas import codes, columns
from vbattle_schemas.battle_setup import Setup
from vbattle_schemas.events import RESULTS, describe
from vbattle_schemas.fields import Cell
from vbattle_schemas.records import plans
from vbattle_schemas.records.results import Replay, side_result

_MOST_SPANS = 8


@dataclass(frozen=True)
class TaskReview:
    """One unit's task in one phase, and how it turned out."""

    unit: int | str
    name: str
    """The unit's name."""
    verb: str
    place: str
    cells: list[Cell]
    route: list[Cell]
    outcome: str | None
    ended: int | None


@dataclass(frozen=True)
class PhaseReview:
    """One phase of a plan. Its ticks are None if it never started."""

    name: str
    signal: str
    started: int | None
    ended: int | None
    tasks: list[TaskReview]


@dataclass(frozen=True)
class PlanReview:
    """One plan as it was last reported, in force from tick `made` to `ended`."""

    commander: int
    name: str
    """The name of the commander's unit."""
    number: int
    """The plan's place among its commander's plans, from 1."""
    made: int
    ended: int
    cause: str
    phases: list[PhaseReview]
    groups: dict[str, list[int]]


@dataclass(frozen=True)
class Period:
    """A span of the battle for counting losses: after tick `started`, and up to `ended`."""

    started: int
    ended: int
    plan: int | None = None
    phase: int | None = None
    """The phase's place in that plan, from 1."""
    name: str = ""


@dataclass(frozen=True)
class Losses:
    """The losses of a unit and the units under it, or of a group that a commander made."""

    unit: int | str
    name: str
    depth: int
    warriors: int
    """All who took the field, reinforcements included."""
    lost: int
    by_period: list[int]


@dataclass(frozen=True)
class SideReview:
    """One side's result, plans and losses."""

    faction: str
    result: str
    plans: list[PlanReview]
    periods: list[Period]
    """The phases of the highest commander that reported a plan, or else equal spans of time."""
    losses: list[Losses]
    enemy_losses: list[int]
    """The enemies that died in each of those periods."""


@dataclass(frozen=True)
class Review:
    """The after-action review of one battle."""

    series: int
    number: int
    ticks: int
    sides: list[SideReview]
    effects: Effects | None
    """None unless a warrior has statuses, armour or an area attack."""

    def to_json(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value is not None}


class _UnitRoster(NamedTuple):
    """A unit or group, its depth in the chain of command, and the seats of all its warriors."""

    unit: int | str
    depth: int
    seats: list[int]


def review(replay: Replay) -> Review:
    """Review a battle from its events and its commanders' notes."""
    setup, events = replay.setup, replay.events
    ticks = int(events[-1, columns.TICK])
    end = describe(events[-1].tolist(), {})
    entered = set(events[events[:, columns.KIND] == codes.ENTER, columns.ACTOR].tolist())
    deaths = events[events[:, columns.KIND] == codes.DEATH]
    died_at = dict(deaths[:, [columns.ACTOR, columns.TICK]].tolist())
    plans_of = _plans_by_commander(replay, ticks)

    def by_period(seats: list[int], periods: list[Period]) -> list[int]:
        times = [died_at[seat] for seat in seats if seat in died_at]
        return [sum(one.started < time <= one.ended for time in times) for one in periods]

    sides = []
    for index, side in enumerate(setup.sides):
        rosters = _rosters(setup, side.unit)
        ranks = [roster.unit for roster in sorted(rosters, key=lambda roster: roster.depth)]
        ranked_plans = [plans_of[actor] for actor in ranks + rosters[0].seats if actor in plans_of]
        periods = _phase_periods(ranked_plans[0]) if ranked_plans else _equal_periods(ticks)
        own = [plan for each in ranked_plans for plan in each]
        rosters += _groups(own, set(rosters[0].seats))
        losses = [
            Losses(
                unit,
                _name(setup, unit),
                depth,
                warriors=len(entered.intersection(seats)),
                lost=len(died_at.keys() & seats),
                by_period=by_period(seats, periods),
            )
            for unit, depth, seats in rosters
        ]
        enemies = [
            seat for seat in died_at if setup.sides[setup.seats[seat].side].team != side.team
        ]
        result = RESULTS[side_result(end.get("winners", 0), end.get("losers", 0), index) + 1]
        sides.append(
            SideReview(side.faction, result, own, periods, losses, by_period(enemies, periods))
        )
    effects = effects_of([replay]) if any(map(has_reported_effects, setup.profiles)) else None
    return Review(replay.series, replay.number, ticks, sides, effects)


def _plans_by_commander(replay: Replay, ticks: int) -> dict[int | str, list[PlanReview]]:
    """Each plan as it was last reported. A mind wrote its ticks, so they are clamped."""
    latest: defaultdict[int, dict[int, plans.Plan]] = defaultdict(dict)
    for note in replay.notes:
        if note.plan:
            latest[note.actor][min(note.plan.made, note.tick)] = note.plan
    return {
        actor: [
            PlanReview(
                actor,
                _name(replay.setup, actor),
                number,
                made,
                ended,
                own[made].cause,
                _phases(replay.setup, own[made], made, ended),
                own[made].groups,
            )
            for number, (made, ended) in enumerate(pairwise([*sorted(own), ticks]), 1)
        ]
        for actor, own in latest.items()
    }


def _phases(setup: Setup, plan: plans.Plan, made: int, ended: int) -> list[PhaseReview]:
    starts = sorted(
        (min(max(phase.started, made), ended), index)
        for index, phase in enumerate(plan.phases)
        if phase.started is not None
    )
    started_at = {index: start for start, index in starts}
    ended_at = {index: start for (_, index), (start, _) in pairwise([*starts, (ended, 0)])}
    return [
        PhaseReview(
            phase.name,
            phase.signal,
            started_at.get(index),
            ended_at.get(index),
            [TaskReview(name=_name(setup, task.unit), **dict(task)) for task in phase.tasks],
        )
        for index, phase in enumerate(plan.phases)
    ]


def _phase_periods(own: list[PlanReview]) -> list[Period]:
    """A period for each phase and each gap, so that every loss falls in one."""
    periods = [Period(0, own[0].made, name="no plan")]
    for plan in own:
        phases = [
            Period(phase.started, phase.ended, plan.number, number, phase.name)
            for number, phase in enumerate(plan.phases, 1)
            if phase.started is not None and phase.ended is not None
        ]
        phases.sort(key=lambda period: period.started)
        idle = "waiting" if plan.phases else "no plan"
        first = phases[0].started if phases else plan.ended
        periods += [Period(plan.made, first, plan.number, name=idle), *phases]
    return [period for period in periods if period.started < period.ended]


def _equal_periods(ticks: int) -> list[Period]:
    size = round_step(ticks / _MOST_SPANS)
    return [Period(start, min(start + size, ticks)) for start in range(0, ticks, size)]


def _rosters(setup: Setup, top: int) -> list[_UnitRoster]:
    """A unit, and then each one under it, as in a table of contents."""
    children, members = defaultdict(list), defaultdict(list)
    for actor, unit in enumerate(setup.units, len(setup.seats)):
        children[unit.parent].append(actor)
    for actor, seat in enumerate(setup.seats):
        members[seat.unit].append(actor)

    def subtree(unit: int, depth: int) -> list[_UnitRoster]:
        trees = [subtree(child, depth + 1) for child in children[unit]]
        seats = members[unit] + [seat for tree in trees for seat in tree[0].seats]
        return [_UnitRoster(unit, depth, seats), *(roster for tree in trees for roster in tree)]

    return subtree(top, 0)


def _groups(own: list[PlanReview], seats: set[int]) -> list[_UnitRoster]:
    """The groups that the plans made. A warrior counts in the last one that it was put in."""
    groups = [group for plan in own for group in plan.groups.items()]
    latest = {seat: name for name, members in groups for seat in members if seat in seats}
    names = [name for name in dict(groups) if name in latest.values()]
    return [
        _UnitRoster(name, 1, [seat for seat in latest if latest[seat] == name]) for name in names
    ]


def _name(setup: Setup, actor: int | str) -> str:
    if isinstance(actor, str):
        return actor
    if 0 <= actor < len(setup.seats):
        return setup.seats[actor].name
    unit = actor - len(setup.seats)
    return setup.units[unit].name if 0 <= unit < len(setup.units) else f"unit {actor}"
