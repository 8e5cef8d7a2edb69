# build: face
"""The Battle: it advances, lists its requests and takes answers. It never waits or does I/O."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vbattle_core.language import (
    Array,
    Bits,
    Face,
    Long,
    address_of,
    empty_array,
    internal,
    on_stack,
)
from vbattle_engine.block import new_battle
from vbattle_engine.compiled_rules import CompiledRules, rules_of
from vbattle_engine.rules.pending_orders import (
    answer_warrior,
    is_known_dead,
    is_late,
    refresh_points,
)
from vbattle_engine.rules.referee import score_of
from vbattle_engine.rules.rewards import reward_for_score
from vbattle_engine.snapshot import report_snapshot
from vbattle_engine.state import BattleRecord, UnitAnswer
from vbattle_engine.tick import advance, halt, start_battle
from vbattle_engine.warrior_summary import WarriorSummary
from vbattle_schemas import codes
from vbattle_schemas.battle_setup import Setup
from vbattle_schemas.events import TASKS
from vbattle_schemas.fields import MAX_TICKS
from vbattle_world.setup.compiled_setup import CompiledSetup
from vbattle_world.views.base_view import BaseView
from vbattle_world.views.bout import Bout
from vbattle_world.views.known_battle import KnownBattle
from vbattle_world.views.make_bouts import make_bout
from vbattle_world.views.orders import Order
from vbattle_world.views.records import PackedOrder, open_bout
from vbattle_world.views.store import ViewStore
from vbattle_world.views.unit_view import UnitView, as_orders
from vbattle_world.views.view import View

_EVENTS_PER_MOVE = 16_384


def layout_of(compiled: CompiledSetup) -> Any:
    """A key that is equal for setups whose battles can take turns in one Battle."""
    # A commander's view keeps its units' names.
    return compiled if compiled.record.has_commanders else rules_of(compiled).original


class Battle(Face):
    """A battle of one setup, which can be started and played any number of times.

    battle.start(seed)  # Then open each of its bouts.
    while battle.advance():
        for view in battle.requests():
            battle.answer(view, mind.decide(view))
    """

    compiled: CompiledSetup
    bouts: tuple[Bout, ...]
    views: tuple[BaseView, ...]
    """By actor. A unit that nobody commands has None."""
    record: BattleRecord
    _rules: CompiledRules
    _store: ViewStore
    _truth: KnownBattle

    def __init__(self, setup: Setup | CompiledSetup) -> None:
        self.compiled = setup if isinstance(setup, CompiledSetup) else CompiledSetup(setup)
        self._rules = rules_of(self.compiled)
        self._store = ViewStore(self.compiled)
        self.record = new_battle(self._rules.record, self._store.memory.pool)
        self._store.record = self.record.viewpoints
        copies = range(1, len(self.record.viewpoints.knowledge))
        known = [KnownBattle(self._store, index) for index in copies] or [self.truth]
        bouts = []
        for bout in self.record.viewpoints.bouts:
            bouts.append(
                make_bout(self._store, known[min(bout.side.team, len(known) - 1)], bout.index)
            )
        self.bouts = tuple(bouts)
        by_actor = {view.id: view for each in bouts for view in each.every_view}
        actors = range(len(self.record.scenario.actors))
        self.views = tuple([by_actor.get(actor) for actor in actors])  # type: ignore[misc]

    def start(self, seed: Bits, logging: bool = False) -> None:
        """Deploy the armies anew, with a seed for every roll. The caller then opens each bout.

        Events are written only if `logging` is set.
        """
        start_battle(self.record, seed, logging)

    def open_bout(self, index: int, number: int, seed: Bits, noting: bool = False) -> None:
        """Start a bout of battle `number`, with a seed for its mind. `noting` keeps its notes."""
        open_bout(self.record.viewpoints, self.record.viewpoints.bouts[index], number, seed, noting)

    def advance(self, until: int = codes.NEVER) -> bool:
        """Play on to the next new request, or to tick `until`. False once the battle is over."""
        going = advance(self.record, until)
        self.check_memory()
        return going

    def requests(self) -> list[BaseView]:
        """The views of the actors whom the last advance newly asked to decide."""
        return [self.views[actor] for actor in self.record.asked[self.record.first_new :]]

    def open_requests(self) -> list[BaseView]:
        """The views of all who have been asked and have not answered, oldest first."""
        views = []
        for actor in self.record.asked:
            if self.record.requests[actor].status == codes.UNANSWERED:
                views.append(self.views[actor])
        return views

    def reorder_answers(self, ranks: Mapping[int, Any]) -> None:
        """Have this tick's answers take effect in order of their actors' ranks, for a replay."""
        ranked = sorted([(ranks.get(actor, 0), actor) for actor in self.record.asked])
        for index in range(len(self.record.asked)):
            self.record.asked[index] = ranked[index][1]

    def answer(self, view: BaseView | None, answer: object) -> int:
        """Take the answer to an open request. Returns the code of its refusal, or 0.

        No answer takes effect before the next advance, so the order in which they come does not
        matter. Raises ValueError if the view has no open request in this battle.
        """
        return self.take(view, answer)

    def refuse(self, view: BaseView, refusal: int) -> None:
        """Close a request that got no usable answer. A warrior waits for one tick."""
        self._check_is_asked(view)
        self.record.requests[view.id].status = max(refusal, codes.MIND_RAISED)

    def forfeit(self, side: int) -> None:
        """Have a side defeated on the next tick. Raises ValueError if there is no such side."""
        if not 0 <= side < len(self.record.sides):
            raise ValueError(f"this battle has no side {side}")
        self.record.sides[side].forfeits = True
        self.record.needs_referee = self.record.defers_orders = True

    def halt(self) -> None:
        """Stop now because the wall clock has run out, leaving open requests unanswered."""
        halt(self.record)

    @property
    def setup(self) -> Any:
        return self.compiled.setup

    @property
    def tick(self) -> int:
        return self.record.tick

    @property
    def over(self) -> bool:
        return self.record.over

    @property
    def digest(self) -> Bits:
        """A hash of all that has happened so far."""
        return self.record.digest

    @property
    def decisions(self) -> Long:
        """How many requests there have been."""
        return self.record.decisions

    @property
    def truth(self) -> KnownBattle:
        """The warriors and the terrain as they truly are."""
        if self._truth is None:
            self._truth = KnownBattle(self._store, 0)
        return self._truth

    def score(self, side: int) -> int:
        """Once the battle is over: 1 if a side has won, -1 if it has lost, and otherwise 0."""
        return score_of(self.record, self.record.sides[side].info.side)

    def has_forfeited(self, side: int) -> bool:
        return self.record.sides[side].forfeits

    def warrior_summaries(self) -> list[WarriorSummary]:
        """A summary of each warrior that has taken the field."""
        summaries = []
        for warrior in self.record.warriors:
            me = warrior.fighter
            if me.known:
                fell_at = None if warrior.fell_at == codes.NEVER else warrior.fell_at
                final = reward_for_score(warrior.weights, score_of(self.record, me.side))
                reward = warrior.paid + (final if self.record.over else 0)
                totals = warrior.kills, warrior.dealt, warrior.taken, reward, warrior.seen_by
                summaries.append(
                    WarriorSummary(me.id, me.side, warrior.entered_at, fell_at, *totals)
                )
        return summaries

    @property
    def event_count(self) -> int:
        return len(self.record.buffers.events) // codes.EVENT_WIDTH

    def events(self, first: int = 0) -> NDArray[np.int32]:
        """A copy of the events from number `first` on, one to a row."""
        rows = self.record.buffers.events[first * codes.EVENT_WIDTH :]
        events = np.empty((len(rows) // codes.EVENT_WIDTH, codes.EVENT_WIDTH), np.int32)
        copy: Array[int] = empty_array()
        copy.share(address_of(events), len(rows))
        copy.copy_from(rows)
        return events

    def take_events(self) -> NDArray[np.int32]:
        """Remove and return the events. A long log moves in parts, so it is never held twice."""
        buffers, stop = self.record.buffers, self.event_count
        events = np.empty((stop, codes.EVENT_WIDTH), np.int32)
        copy: Array[int] = empty_array()
        copy.share(address_of(events), stop * codes.EVENT_WIDTH)
        while stop:
            first: int = max(stop - _EVENTS_PER_MOVE, 0)
            part = copy[first * codes.EVENT_WIDTH : stop * codes.EVENT_WIDTH]
            part.copy_from(buffers.events[first * codes.EVENT_WIDTH :])
            buffers.events.resize(first * codes.EVENT_WIDTH)
            if first:
                buffers.events.shrink(buffers.pool)
            stop = first
        return events

    def snapshot(self) -> NDArray[np.int32]:
        """Events that assign the present state. From now on events and notes are kept."""
        first: int = self.event_count
        self.record.logging, self.record.buffers.most_events = True, 0
        for bout in self.record.viewpoints.bouts:
            bout.noting = True
        report_snapshot(self.record)
        events = self.events(first)
        self.record.buffers.events.resize(first * codes.EVENT_WIDTH)
        return events

    @internal
    def rebind(self, compiled: CompiledSetup, rules: CompiledRules) -> None:
        """Become a battle of another setup with the same `layout_of`. It must be started next."""
        # Bouts and views tell a new battle by its serial.
        compiled.record.serials = max(compiled.record.serials, self.compiled.record.serials)
        self.compiled = self._store.compiled = compiled
        self._rules, self.record.rules = rules, rules.record
        if self._truth is not None:
            self._truth.rebind()
        for bout in self.bouts:
            bout.faction = compiled.factions[bout.side]
            if bout.knowledge is not self._truth:
                bout.knowledge.rebind()

    @internal
    def check_memory(self) -> None:
        """Raise MemoryError if an allocation has failed, which the core cannot do itself."""
        self._store.memory.check()

    @internal
    def take(self, view: BaseView | None, answer: object) -> int:
        """`answer`, for other faces to call directly."""
        if not isinstance(view, View):
            return self._take_orders(view, answer)
        warrior: View = view
        packed = on_stack(PackedOrder)
        warrior.pack(answer, packed)  # First, as it may run a mind's code.
        self._check_is_asked(warrior)
        return answer_warrior(self.record, warrior.record, packed)

    def _check_is_asked(self, view: BaseView | None) -> None:
        is_ours = view is not None and view.id < len(self.views) and self.views[view.id] is view
        if view is None or not is_ours or self.record.requests[view.id].status == codes.NOT_ASKED:
            raise ValueError("that view has no open request in this battle")

    def _take_orders(self, view: Any, answer: object) -> int:
        self._check_is_asked(view)
        commander: UnitView = view
        request = self.record.requests[commander.id]
        try:
            orders = as_orders(answer)
        except (Exception, SystemExit):  # An answer's own methods may raise anything.
            request.status = codes.MALFORMED
            return request.status
        if is_late(self.record, commander.id):
            orders = [order for order in orders if not self._is_about_the_dead(commander, order)]
            refresh_points(self.record, commander.record)
        status = commander.refusal(orders)
        if not status:
            index = commander.id - self.record.scenario.seats
            self._pack_orders(commander, orders, self.record.buffers.answers[index])
        request.status = status
        return status

    def _is_about_the_dead(self, view: UnitView, order: Order) -> bool:
        target = order.target
        is_seat = isinstance(target, int) and 0 <= target < self.record.scenario.seats
        return is_seat and is_known_dead(view.record, target)  # type: ignore[arg-type]

    def _pack_orders(self, view: UnitView, orders: list[Order], answer: UnitAnswer) -> None:
        pool = self.record.buffers.pool
        answer.orders.clear()
        answer.spots.clear()
        for order in orders:
            if not (
                answer.orders.make_room(pool, 1) and answer.spots.make_room(pool, len(order.cells))
            ):
                raise MemoryError("there was no memory left for a commander's orders")
            packed = answer.orders.add()
            target: Any = order.target
            packed.kind, packed.ticks = TASKS.index(order.verb), min(order.ticks, MAX_TICKS)
            packed.to = codes.NOBODY if order.to is None else order.to
            packed.target = target if isinstance(target, int) else codes.NOBODY
            packed.route, packed.waypoints = len(answer.spots), len(order.cells)
            for cell in order.cells:
                answer.spots.append(self.compiled.map.spot_at(cell))
            if packed.kind == codes.TASK_RECRUIT:
                offered = self.setup.sides[view.bout.side].shop.profiles
                packed.profile = {self.setup.profiles[i].name: i for i in offered[::-1]}[target]
