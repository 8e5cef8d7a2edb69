"""Fights a recorded battle again from its orders alone, and compares every event."""

from collections import defaultdict, deque
from typing import Any

import numpy as np

from vbattle_arena.schedule import Fortune
from vbattle_engine.battle import Battle
from vbattle_engine.feasibility import check_feasible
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
    check_feasible(replay.setup)
    recorded, again = replay.events, _refight(replay, replay.seed)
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


def _refight(replay: Replay, seed: int) -> Any:
    inputs = _Inputs(replay)
    battle = Battle(replay.setup)
    battle.start(Fortune(seed, replay.series).dice(replay.dice), True)
    while battle.advance():
        tick = battle.state.tick
        if tick >= inputs.halted_at:
            battle.halt()
            break
        for side in inputs.forfeits_after(tick):
            battle.forfeit(side)
        for view in battle.requests():
            if refusal := inputs.refusals.get((tick, view.id)):
                battle.refuse(view, refusal)
            elif isinstance(view, View):
                battle.answer(view, inputs.order(tick, view))
            else:
                battle.answer(view, inputs.commands[tick, view.id])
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
                self._forfeits[last_refusal.get(row[8], -1)].append(row[8])
            elif kind == codes.END and row[8] == codes.BY_CLOCK:
                self.halted_at = tick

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
