"""The after-action review of one battle: each plan against what happened, and who fell when."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count, pairwise
from typing import NamedTuple

from vbattle_schemas import codes
from vbattle_schemas.battle_setup import Setup
from vbattle_schemas.events import COLUMNS, describe
from vbattle_schemas.fields import Cell
from vbattle_schemas.records import plans
from vbattle_schemas.records.results import Replay

_TICK, _KIND, _ACTOR = (COLUMNS.index(name) for name in ("tick", "kind", "actor"))
_MOST_SPANS = 8


@dataclass(frozen=True)
class TaskReview:
    unit: int | str
    name: str
    """The unit's."""
    verb: str
    place: str
    cells: list[Cell]
    route: list[Cell]
    outcome: str | None
    ended: int | None


@dataclass(frozen=True)
class PhaseReview:
    name: str
    signal: str
    started: int | None
    ended: int | None
    tasks: list[TaskReview]


@dataclass(frozen=True)
class PlanReview:
    commander: int
    name: str
    """That of the commander's unit."""
    number: int
    """Among its commander's plans, from 1."""
    made: int
    ended: int
    cause: str
    phases: list[PhaseReview]
    groups: dict[str, list[int]]


@dataclass(frozen=True)
class Period:
    """Whoever fell after tick `started`, and by tick `ended`, fell in it."""

    started: int
    ended: int
    plan: int | None = None
    phase: int | None = None
    """Its place in that plan, from 1."""
    name: str = ""


@dataclass(frozen=True)
class Losses:
    """Of one unit, with the units under it, or of a group that a commander made."""

    unit: int | str
    name: str
    depth: int
    warriors: int
    """All who took the field, reinforcements included."""
    lost: int
    by_period: list[int]


@dataclass(frozen=True)
class SideReview:
    faction: str
    result: str
    plans: list[PlanReview]
    periods: list[Period]
    """The phases of its highest commander that told of a plan, or else equal spans of time."""
    losses: list[Losses]
    enemy_losses: list[int]
    """In each of those periods."""


@dataclass(frozen=True)
class Review:
    series: int
    number: int
    ticks: int
    sides: list[SideReview]


class _Branch(NamedTuple):
    unit: int | str
    depth: int
    seats: list[int]


def review(replay: Replay) -> Review:
    setup, events = replay.setup, replay.events
    ticks = int(events[-1, _TICK])
    end = describe(events[-1].tolist(), {})
    entered = set(events[events[:, _KIND] == codes.ENTER, _ACTOR].tolist())
    deaths = events[events[:, _KIND] == codes.DEATH]
    fell = dict(zip(deaths[:, _ACTOR].tolist(), deaths[:, _TICK].tolist(), strict=True))
    told = _plans_by_commander(replay, ticks)

    def toll(seats: list[int], periods: list[Period]) -> list[int]:
        times = [fell[seat] for seat in seats if seat in fell]
        return [sum(one.started < time <= one.ended for time in times) for one in periods]

    sides = []
    for index, side in enumerate(setup.sides):
        branches = _branches(setup, side.unit)
        ranks = [branch.unit for branch in sorted(branches, key=lambda branch: branch.depth)]
        authors = [told[actor] for actor in ranks + branches[0].seats if actor in told]
        periods = _phase_periods(authors[0]) if authors else _equal_periods(ticks)
        own = [plan for author in authors for plan in author]
        branches += _groups(own, set(branches[0].seats))
        losses = [
            Losses(
                unit,
                _name(setup, unit),
                depth,
                warriors=len(entered.intersection(seats)),
                lost=len(fell.keys() & seats),
                by_period=toll(seats, periods),
            )
            for unit, depth, seats in branches
        ]
        enemies = [seat for seat in fell if setup.sides[setup.seats[seat].side].team != side.team]
        won, lost = (end.get(key, 0) >> index & 1 for key in ("winners", "losers"))
        result = "win" if won else "loss" if lost else "draw"
        sides.append(SideReview(side.faction, result, own, periods, losses, toll(enemies, periods)))
    return Review(replay.series, replay.number, ticks, sides)


def _plans_by_commander(replay: Replay, ticks: int) -> dict[int | str, list[PlanReview]]:
    """Each plan as it was last told. Its ticks are a mind's word, so they are kept in bounds."""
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
    began = {index: start for start, index in starts}
    gave_way = {index: start for (_, index), (start, _) in pairwise([*starts, (ended, 0)])}
    return [
        PhaseReview(
            phase.name,
            phase.signal,
            began.get(index),
            gave_way.get(index),
            [TaskReview(name=_name(setup, task.unit), **dict(task)) for task in phase.tasks],
        )
        for index, phase in enumerate(plan.phases)
    ]


def _phase_periods(own: list[PlanReview]) -> list[Period]:
    """They cover the whole battle, so that every loss is in one."""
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
    sizes: Iterator[int] = (digit * 10**power for power in count() for digit in (1, 2, 5))
    size = next(size for size in sizes if size * _MOST_SPANS >= ticks)
    return [Period(start, min(start + size, ticks)) for start in range(0, ticks, size)]


def _branches(setup: Setup, top: int) -> list[_Branch]:
    """A unit, and then each one under it, as in a table of contents."""
    below, members = defaultdict(list), defaultdict(list)
    for actor, unit in enumerate(setup.units, len(setup.seats)):
        below[unit.parent].append(actor)
    for actor, seat in enumerate(setup.seats):
        members[seat.unit].append(actor)

    def grow(unit: int, depth: int) -> list[_Branch]:
        trees = [grow(child, depth + 1) for child in below[unit]]
        seats = members[unit] + [seat for tree in trees for seat in tree[0].seats]
        return [_Branch(unit, depth, seats), *(branch for tree in trees for branch in tree)]

    return grow(top, 0)


def _groups(own: list[PlanReview], seats: set[int]) -> list[_Branch]:
    """A warrior counts in the last group that it was put in."""
    groups = [group for plan in own for group in plan.groups.items()]
    homes = {seat: name for name, members in groups for seat in members if seat in seats}
    names = [name for name in dict(groups) if name in homes.values()]
    return [_Branch(name, 1, [seat for seat in homes if homes[seat] == name]) for name in names]


def _name(setup: Setup, actor: int | str) -> str:
    if isinstance(actor, str):
        return actor
    if 0 <= actor < len(setup.seats):
        return setup.seats[actor].name
    unit = actor - len(setup.seats)
    return setup.units[unit].name if 0 <= unit < len(setup.units) else f"unit {actor}"
