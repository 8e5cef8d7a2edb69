"""Fights a recorded battle again from its orders alone, and compares every event."""

from bisect import bisect_right
from collections import defaultdict, deque

import numpy as np
from numpy.typing import NDArray

from vbattle_arena.schedule import Fortune
from vbattle_engine.battle import Battle
from vbattle_engine.feasibility import check_feasible, is_coherent
from vbattle_schemas import codes
from vbattle_schemas.errors import InputError
from vbattle_schemas.events import RULES_VERSION, TASKS, describe_all
from vbattle_schemas.records import Replay
from vbattle_world.orders import Order
from vbattle_world.view import View


def first_difference(replay: Replay) -> str | None:
    """Where the rules now part from the record, or None if they give exactly the same battle."""
    if replay.seed is None:
        raise InputError("this replay does not give its seed, so its dice cannot be rolled again")
    if replay.rules_version != RULES_VERSION:
        raise InputError(
            f"this battle was fought under rules version {replay.rules_version}, and these are "
            f"version {RULES_VERSION}: it can be watched, but not fought again"
        )
    if not is_coherent(replay.setup):
        raise InputError("this replay is damaged: its setup refers to things that it does not have")
    check_feasible(replay.setup)
    try:
        return _compare(replay, _refight(replay, replay.seed))
    except LookupError as error:
        raise InputError(
            "this replay is damaged: an event has a code that means nothing"
        ) from error


def _compare(replay: Replay, again: NDArray[np.int32]) -> str | None:
    recorded = replay.events
    if np.array_equal(recorded, again):
        return None
    common = min(len(recorded), len(again))
    differing = np.flatnonzero((recorded[:common] != again[:common]).any(axis=1))
    index = int(differing[0]) if len(differing) else common
    was, now = (
        list(describe_all(replay.setup, rows[: index + 1].tolist()))[-1]
        if index < len(rows)
        else "nothing"
        for rows in (recorded, again)
    )
    return f"event {index} differs.\n  recorded: {was}\n  now:      {now}"


def _refight(replay: Replay, seed: int) -> NDArray[np.int32]:
    inputs = _Inputs(replay)
    battle = Battle(replay.setup)
    battle.start(Fortune(seed, replay.series).dice(replay.dice), True)
    tick = -1
    # A warrior's order may have come ticks after it was asked for, so stop wherever one came.
    while tick < inputs.last_tick and battle.advance(inputs.next_tick(tick)):
        tick = battle.state.tick
        if battle.log.count > len(replay.events):
            break
        if tick >= inputs.halted_at and tick not in inputs.arrivals:
            break
        for side in inputs.forfeits_after(tick):
            battle.forfeit(side)
        for view in battle.open_requests():
            if refusal := inputs.refusals.get((tick, view.id)):
                battle.refuse(view, refusal)
            elif not isinstance(view, View):
                battle.answer(view, inputs.commands[tick, view.id])
            elif order := inputs.order(tick, view):
                battle.answer(view, order)
    if tick >= inputs.halted_at:
        if tick in inputs.arrivals:
            battle.advance(tick)
        battle.halt()
    return battle.log.events()


class _Inputs:
    """All that came into a battle from outside the rules, by tick and actor."""

    def __init__(self, replay: Replay) -> None:
        self.refusals: dict[tuple[int, int], int] = {}
        self.commands: dict[tuple[int, int], list[Order]] = defaultdict(list)
        self.halted_at = codes.NEVER
        self._declarations: dict[tuple[int, int], list[int]] = {}
        self._forfeits: dict[int, list[int]] = defaultdict(list)
        rows = deque(replay.events.tolist())
        last_refusal: dict[int, int] = {}
        actors = [*replay.setup.seats, *replay.setup.units]
        while rows:
            row = rows.popleft()
            tick, kind, actor, target, verb, *_ = row
            if kind == codes.DECLARE:
                self._declarations[tick, actor] = row
            elif kind == codes.REFUSE:
                self.refusals[tick, actor] = row[8]
                last_refusal[actors[actor].side] = tick
            elif kind == codes.ORDER:
                to, waypoints, ticks, profile = row[8:12]
                cells = [rows.popleft()[5:7] for _ in range(min(waypoints, len(rows)))]
                whom = replay.setup.profiles[profile].name if profile >= 0 else _some(target)
                order = Order(TASKS[verb], whom, cells=cells, ticks=ticks, to=_some(to))
                self.commands[tick, actor].append(order)
            elif kind == codes.DEFEAT and row[9] == codes.BY_FORFEIT:
                # A forfeit comes with a refusal, on the last tick that was played before it.
                side = range(len(replay.setup.sides))[row[8]]
                self._forfeits[last_refusal.get(side, -1)].append(side)
            elif kind == codes.END and row[8] == codes.BY_CLOCK:
                self.halted_at = tick
        self.last_tick = int(replay.events[:, 0].max(initial=0))
        self.arrivals = {tick for tick, _ in (*self._declarations, *self.refusals, *self.commands)}
        self._ticks = sorted({self.last_tick, *self.arrivals})

    def next_tick(self, tick: int) -> int:
        """The first tick after this one on which something came in, or the record ends."""
        return self._ticks[bisect_right(self._ticks, tick)]

    def forfeits_after(self, tick: int) -> list[int]:
        return self._forfeits.get(tick, [])

    def order(self, tick: int, view: View) -> Order | None:
        if (tick, view.id) not in self._declarations:
            return None
        _, _, _, target, verb, column, row, _, since, due, _, *goal = self._declarations[
            tick, view.id
        ]
        if goal[0] != codes.NOWHERE:
            return Order("go", (goal[0], goal[1]))
        verbs = view.me.warrior.verbs
        aim = _some(target) if column == codes.NOWHERE else (column, row)
        return Order(verbs[verb], aim, ticks=due - since) if 0 <= verb < len(verbs) else None


def _some(actor: int) -> int | None:
    return None if actor == codes.NOBODY else actor
