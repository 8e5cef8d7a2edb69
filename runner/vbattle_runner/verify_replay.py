"""`vbattle verify`: replaying a recorded battle from its orders, and comparing every event."""

from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from vbattle_engine.battle import Battle
from vbattle_engine.setup_checks import check_feasible, is_coherent
from vbattle_runner.play.schedule import seed_of_battle
from vbattle_schemas import codes, columns
from vbattle_schemas.battle_setup import Setup
from vbattle_schemas.errors import InputError
from vbattle_schemas.events import RULES_VERSION, TASKS, describe_all
from vbattle_schemas.records.results import Replay
from vbattle_world.views.base_view import BaseView
from vbattle_world.views.orders import Order
from vbattle_world.views.view import View


def first_differences(replays: Iterable[Replay]) -> dict[str, str | None]:
    """The `first_difference` of each replay, by its SERIES:NUMBER."""
    return {f"{each.series}:{each.number}": first_difference(each) for each in replays}


def first_difference(replay: Replay) -> str | None:
    """Describe the first event at which the rules now depart from a replay. None if none does.

    Raises InputError if the replay is damaged, has no seed, or is from other rules.
    """
    if replay.seed is None:
        raise InputError("this replay does not give its seed, so it cannot be verified")
    if replay.rules_version != RULES_VERSION:
        raise InputError(
            f"this battle was fought under rules version {replay.rules_version}, and these are "
            f"version {RULES_VERSION}: it can be watched, but not verified"
        )
    if not is_coherent(replay.setup):
        raise InputError("this replay is damaged: its setup refers to things that it does not have")
    check_feasible(replay.setup)
    try:
        return _compare(replay, _replay_events(replay, replay.seed))
    except LookupError as error:
        raise InputError(
            "this replay is damaged: an event has a code that means nothing"
        ) from error


def _compare(replay: Replay, replayed: NDArray[np.int32]) -> str | None:
    recorded = replay.events
    if np.array_equal(recorded, replayed):
        return None
    common = min(len(recorded), len(replayed))
    differing = np.flatnonzero((recorded[:common] != replayed[:common]).any(axis=1))
    index = int(differing[0]) if len(differing) else common
    was, now = (
        list(describe_all(replay.setup, rows[: index + 1].tolist()))[-1]
        if index < len(rows)
        else "nothing"
        for rows in (recorded, replayed)
    )
    return f"event {index} differs.\n  recorded: {was}\n  now:      {now}"


def _replay_events(replay: Replay, seed: int) -> NDArray[np.int32]:
    inputs = _Inputs(replay)
    battle = Battle(_without_reactions(replay.setup))
    battle.start(seed_of_battle(seed, replay.series, replay.dice), True)
    tick = -1
    # An order may have come ticks after it was asked for, so stop wherever one came. A request
    # stays open until then, since a commander's silence and a wait in a recovery leave no event.
    last_tick = min(inputs.last_tick, inputs.halted_at)
    while tick < last_tick and battle.event_count <= len(replay.events):
        for side in inputs.forfeits_after[tick]:
            battle.forfeit(side)
        if not battle.advance(inputs.next_tick(tick)):
            break
        tick = battle.tick
        for view in battle.open_requests():
            if refusal := inputs.refusals.get((tick, view.id)):
                battle.refuse(view, refusal)
            elif answer := inputs.answer(tick, view):
                battle.answer(view, answer)
        battle.reorder_answers(inputs.ranks.get(tick, {}))
    if tick >= inputs.halted_at:
        battle.halt()
    return battle.events()


def _without_reactions(setup: Setup) -> Setup:
    """A record has each order on the tick that it took effect, after any reaction time."""
    seats = [seat.model_copy(update={"reaction": 0}) for seat in setup.seats]
    units = [unit.model_copy(update={"reaction": 0}) for unit in setup.units]
    return setup.model_copy(update={"seats": seats, "units": units})


class _Inputs:
    """The orders, refusals and forfeits that entered a battle from outside, by tick and actor."""

    def __init__(self, replay: Replay) -> None:
        self.refusals: dict[tuple[int, int], int] = {}
        self.ranks: dict[int, dict[int, int]] = defaultdict(dict)  # The order that they came in.
        self.halted_at = codes.NEVER
        self._commands: dict[tuple[int, int], list[Order]] = defaultdict(list)
        self._declarations: dict[tuple[int, int], list[int]] = {}
        self.forfeits_after: dict[int, list[int]] = defaultdict(list)
        rows = deque(replay.events.tolist())
        while rows:
            row = rows.popleft()
            tick, kind, actor, target, verb, *_ = row
            if kind in (codes.DECLARE, codes.REFUSE, codes.ORDER):
                self.ranks[tick].setdefault(actor, len(self.ranks[tick]))
            if kind == codes.DECLARE:
                self._declarations[tick, actor] = row
            elif kind == codes.REFUSE:
                self.refusals[tick, actor] = row[columns.REFUSE_REFUSAL]
            elif kind == codes.ORDER:
                to, waypoints, ticks, profile = row[columns.ORDER_TO : columns.ORDER_PROFILE + 1]
                cells = [
                    rows.popleft()[columns.COLUMN : columns.ROW + 1]
                    for _ in range(min(waypoints, len(rows)))
                ]
                subject = (
                    replay.setup.profiles[profile].name if profile >= 0 else _actor_or_none(target)
                )
                order = Order(TASKS[verb], subject, cells=cells, ticks=ticks, to=_actor_or_none(to))
                self._commands[tick, actor].append(order)
            elif kind == codes.DEFEAT and row[columns.DEFEAT_REASON] == codes.BY_FORFEIT:
                sides = range(len(replay.setup.sides))  # A damaged side raises IndexError.
                self.forfeits_after[tick - 1].append(sides[row[columns.DEFEAT_SIDE]])
            elif kind == codes.END and row[columns.END_REASON] == codes.BY_CLOCK:
                self.halted_at = tick
        self.last_tick = int(replay.events[:, columns.TICK].max(initial=0))
        self._ticks = sorted({self.last_tick, *self.ranks, *self.forfeits_after})

    def next_tick(self, tick: int) -> int:
        """The first tick after this one on which something came in, or the record ends."""
        return self._ticks[bisect_right(self._ticks, tick)]

    def answer(self, tick: int, view: BaseView) -> Order | list[Order] | None:
        if not isinstance(view, View):
            return self._commands.get((tick, view.id))
        if (event := self._declarations.get((tick, view.id))) is None:
            return None
        _, _, _, target, verb, column, row, _, since, due, _, *goal = event
        if goal[0] != codes.NOWHERE:
            return Order("go", (goal[0], goal[1]))
        verbs = view.me.warrior.verbs
        aim = _actor_or_none(target) if column == codes.NOWHERE else (column, row)
        return Order(verbs[verb], aim, ticks=due - since) if 0 <= verb < len(verbs) else None


def _actor_or_none(actor: int) -> int | None:
    return None if actor == codes.NOBODY else actor
