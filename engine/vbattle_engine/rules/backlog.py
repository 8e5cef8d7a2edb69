"""Orders that do not take effect on the tick that they were asked for.

An order may come late, or be held for its mind's reaction time or for the end of a recovery. In
each case its request stays in the battle's list, and the order is read when it takes effect.
"""

from array import array
from typing import Any

from vbattle_engine.body import Body
from vbattle_engine.rules.command import Command
from vbattle_engine.state import Muster, State
from vbattle_schemas import codes
from vbattle_schemas.battle import Seat, UnitSeat
from vbattle_world.views.orders import Order
from vbattle_world.views.unit_view import UnitView
from vbattle_world.views.view import View


class Backlog:
    def __init__(self, state: State, command: Command, asked: Muster) -> None:
        setup = state.stage.setup
        actors: list[Seat | UnitSeat] = [*setup.seats, *setup.units]
        self._state = state
        self._asked = asked
        self._command = command
        self._reactions = array("i", [actor.reaction for actor in actors])
        self._orders: list[Any] = [None] * len(actors)  # A commander's is a list of them.
        self.asked_at = array("i", [0]) * len(actors)
        self.verdicts = array("i", [codes.NOT_ASKED]) * len(actors)  # Or a refusal, or 0 if legal.
        actions = [action for warrior in setup.profiles for action in warrior.actions.values()]
        self._windows = any([action.cancel_into for action in actions])
        self._always = self._windows or setup.delay or any([actor.reaction for actor in actors])
        self.active = self._always  # Until then a battle is in lockstep, and can skip all this.

    def clear(self) -> None:
        for index in range(self._asked.count):
            self.verdicts[self._asked.seats[index]] = codes.NOT_ASKED
        if self.active:
            self._orders = [None] * len(self._orders)
            self.active = self._always

    def take_after(self, other: "Backlog") -> None:
        """Hold all that is held in a battle of which this one is a copy."""
        self.active = other.active
        for index in range(other._asked.count if other.active else 0):
            actor = other._asked.seats[index]
            if self.verdicts[actor] != codes.NOT_ASKED:
                self.verdicts[actor] = other.verdicts[actor]
                self.asked_at[actor] = other.asked_at[actor]
                self._orders[actor] = other._orders[actor]

    def take(self, view: View, answer: object) -> int:
        """Keep a warrior's answer. Returns why it is refused, or 0."""
        try:
            order = view.order_of(answer)
        except Exception:  # An answer's own methods may raise anything.
            return codes.MALFORMED
        self._orders[view.id] = order
        refusal = view.read(order)
        # It may have been legal when it was asked for, so it is no fault of the mind's.
        excused = self._is_late(view.id) and refusal in (codes.BAD_TARGET, codes.BAD_CELL)
        return 0 if excused else refusal

    def take_command(self, view: UnitView, answer: object) -> int:
        try:
            self._orders[view.id] = view.orders_of(answer)
        except Exception:
            return codes.MALFORMED
        return self._read_command(view)

    def settle(self, actor: int, verdict: int) -> int:
        """What becomes of a request as the clock leaves this tick.

        That is a refusal, 0 to carry out the order, UNANSWERED to keep it, or NOT_ASKED to drop it.
        """
        state = self._state
        if verdict == codes.UNANSWERED or state.tick < self._arrival(actor):
            self.active = True
            return codes.UNANSWERED
        if verdict or self._orders[actor] is None:
            return verdict
        if actor >= state.seats:
            return self._read_command(self._command.view(actor))
        return self._settle_order(state.bodies[actor], self._orders[actor])

    def postpone(self, body: Body, ticks: int) -> None:
        """A wait during a recovery only puts off the warrior's next request."""
        tick = self._state.tick + ticks
        body.prompt = tick if tick <= body.since + body.deed.window_end else codes.NEVER

    def is_prompted(self, body: Body) -> bool:
        """Whether a warrior is to be asked on this tick, though it is recovering."""
        due = body.verb == codes.RECOVERING and body.prompt <= self._state.tick
        return due and body.ep >= 0 and self.verdicts[body.id] == codes.NOT_ASKED

    def next_prompt(self) -> int:
        earliest = codes.NEVER
        if self._windows:
            for body in self._state.bodies:
                if body.verb == codes.RECOVERING and body.prompt > self._state.tick:
                    earliest = min(earliest, body.prompt)
        return earliest

    def next_arrival(self) -> int:
        """When the next order that is held for a reaction time takes effect."""
        earliest = codes.NEVER
        for index in range(self._asked.count):
            actor = self._asked.seats[index]
            if self.verdicts[actor] != codes.UNANSWERED and self._arrival(actor) > self._state.tick:
                earliest = min(earliest, self._arrival(actor))
        return earliest

    def review(self) -> None:
        """Drop the requests of those who can no longer act, and see that none is asked twice."""
        state, asked, freed = self._state, self._asked, self._state.freed
        exhausted = []
        kept = 0
        for index in range(asked.count):
            actor = asked.seats[index]
            if actor < state.seats:
                body = state.bodies[actor]
                if body.hp <= 0 or body.ep < 0 or body.verb == codes.STUNNED:
                    self.verdicts[actor] = codes.NOT_ASKED
                    if body.verb == codes.FREE and body.since < state.tick:
                        exhausted.append(actor)
                    continue
            asked.seats[kept] = actor
            kept += 1
        asked.count = kept
        kept = 0
        for index in range(freed.count):
            if self.verdicts[freed.seats[index]] == codes.NOT_ASKED:
                freed.seats[kept] = freed.seats[index]
                kept += 1
        for actor in sorted(exhausted):
            freed.seats[kept] = actor
            kept += 1
        freed.count = kept

    def _arrival(self, actor: int) -> int:
        return self.asked_at[actor] + self._reactions[actor]

    def _is_late(self, actor: int) -> bool:
        return self._state.tick > self.asked_at[actor]

    def _settle_order(self, body: Body, order: Order) -> int:
        state = self._state
        recovering = body.verb == codes.RECOVERING
        if recovering and order.verb != "wait" and not body.can_cancel(order.verb, state.tick):
            return codes.UNANSWERED
        if self._is_late(body.id) and body.view.read(order):
            return codes.OVERTAKEN
        if recovering and order.verb == "wait":
            self.postpone(body, body.view.intent.ticks)
            return codes.NOT_ASKED
        if recovering:
            state.report_completion(body, codes.INTERRUPTED)
            state.release(body)
        return 0

    def _read_command(self, view: UnitView) -> int:
        orders = self._orders[view.id]
        if self._is_late(view.id):
            fallen = [each.id for each in view.knowledge.fighters if each.known and each.hp <= 0]
            orders = [order for order in orders if order.target not in fallen]
            treasury = self._command.post(view.id).treasury
            if treasury is not None:
                view.points = treasury.points
        return view.read(orders)
