"""The life of an action: declared, judged when it falls due, and completed."""

from array import array

from vbattle_engine.body import Body
from vbattle_engine.rules.combat import Combat
from vbattle_engine.rules.landscape import Landscape
from vbattle_engine.state import State
from vbattle_schemas import codes
from vbattle_world.exact import scale
from vbattle_world.setup.profile import Action

_LONGEST_ACTION = 1_000_000_000


class Actions:
    def __init__(self, state: State, combat: Combat, landscape: Landscape) -> None:
        self._state = state
        self._combat = combat
        self._landscape = landscape
        # Who has the best claim, so far on this tick, to move into each spot, and then to clear it.
        self._claims = array("i", [codes.NOBODY]) * (2 * state.grid.size if state.has_map else 1)

    def declare_intent(self, seat: int) -> None:
        """Start what a warrior's mind has chosen."""
        body = self._state.bodies[seat]
        intent = body.view.intent
        self.declare(body, intent.verb, intent.seat, intent.spot, intent.ticks)

    def force_rest(self, seat: int) -> None:
        body = self._state.bodies[seat]
        body.forced = True
        self.declare(body, codes.REST, codes.NOBODY, codes.NOBODY, 1)

    def declare(self, body: Body, verb: int, seat: int, spot: int, ticks: int) -> None:
        """Start a legal action. `ticks` is the length of a wait."""
        if verb == codes.GO:
            self._declare_step(body, spot)
        else:
            self._start(self._state, body, verb, seat, spot, ticks)

    def finish_due(self) -> None:
        """Steps 1 and 2 of a tick, for all whose action or stun ends on it."""
        state = self._state
        due = state.freed.count
        for index in range(due):
            body = state.bodies[state.freed.seats[index]]
            if body.verb > codes.REST:
                self._judge(body, body.deed)
        for index in range(due):
            self._complete(state, state.bodies[state.freed.seats[index]])

    def _start(self, state: State, body: Body, verb: int, seat: int, spot: int, ticks: int) -> None:
        body.deed = body.profile.actions[verb]
        body.outcome = codes.DONE
        if body.deed.aim == codes.AT_CELL:
            body.aim_spot = spot
            state.log.fold_cell(spot)
        elif body.deed.aim != codes.AT_NOTHING:
            body.aim_seat = seat
        duration = ticks if verb == codes.WAIT else body.deed.ap
        if verb == codes.MOVE or (verb != codes.WAIT and body.boost is not None):
            duration = self._duration(body, body.deed)
        state.occupy(body, verb, state.tick + duration)
        if state.fog and body.aim_seat != codes.NOBODY:
            target = state.bodies[seat]
            target.aimed_at_until = max(target.aimed_at_until, body.due)
        state.log.fold(body.due, (body.id << 8) + verb)
        state.log.fold(state.tick, body.aim_seat)
        if state.log.on:
            state.report_declaration(body)
        body.forced = False

    def _judge(self, body: Body, action: Action) -> None:
        """Settle how an action turns out, changing nothing that others see."""
        body.cost = self._combat.cost(body, action) if self._state.has_map else action.cost
        if action.kind == codes.OFFENSIVE:
            self._combat.resolve(body, action)
        elif action.verb == codes.MOVE:
            self._claim(body, 2 * body.aim_spot, self._state.can_stand(body.profile, body.aim_spot))
        elif action.aim != codes.AT_NOTHING and not self._still_reaches(body, action):
            body.outcome = codes.OUT_OF_REACH
        elif action.effect == codes.OPEN or action.effect == codes.BREACH:
            cleared = self._state.ground.soil(body.aim_spot).becomes(action.effect)
            self._claim(body, 2 * body.aim_spot + 1, cleared != codes.NOBODY)

    def _complete(self, state: State, body: Body) -> None:
        """Pay for an action and take its effect, or come out of a stun or a recovery."""
        if body.verb >= codes.FIRST_ACTION:
            body.ep -= body.cost
            body.flags = body.flags & ~body.deed.consumes | body.deed.grants
            if body.deed.kind == codes.MISC and body.outcome == codes.DONE:
                self._take_effect(body, body.deed)
        elif body.verb == codes.REST:
            body.ep = min(body.ep + body.profile.recover, body.profile.ep)
        elif body.verb == codes.MOVE and body.outcome == codes.DONE:
            self._arrive(body)
        if state.log.on and body.verb != codes.FREE:
            state.report_completion(body, body.outcome if body.verb >= 0 else codes.DONE)
        recovers = body.deed.recovery > 0 and body.verb >= 0
        state.release(body)
        if recovers:
            state.recover(body, body.deed, state.tick)

    def _still_reaches(self, body: Body, action: Action) -> bool:
        if action.aim == codes.AT_CELL:
            return self._state.ground.sight.sees(body.spot, body.aim_spot, action.far)
        return self._combat.reaches(body, action, self._state.bodies[body.aim_seat])

    def _duration(self, body: Body, action: Action) -> int:
        state = self._state
        duration = action.ap
        if action.verb == codes.MOVE:
            duration = body.profile.gait.ticks[state.ground.terrain[body.aim_spot]]
        hastened = action.verb != codes.REST and action.kind != codes.DEFENSIVE
        if body.boost is not None and state.tick <= body.boost_until and hastened:
            duration = min(scale(duration, body.boost.boost_ap), _LONGEST_ACTION)
        return max(duration, 1)

    def _declare_step(self, body: Body, goal: int) -> None:
        """`go`: take the next step of the way, clear it, or wait for it to clear."""
        knowledge = body.view.knowledge
        me = body.view.me
        step = knowledge.next_step(me, me.spot, goal, self._state.roll(body.id, codes.ROLL_ROUTE))
        verb = codes.WAIT if step == codes.NOBODY else codes.MOVE
        if verb == codes.MOVE and not knowledge.can_enter(me, step):
            clearing = me.profile.way_through(knowledge.ground, knowledge.ground.terrain[step])
            verb = codes.WAIT if clearing is None else clearing.verb
        body.goal = goal
        pause = body.profile.actions[codes.MOVE].ap
        self._start(self._state, body, verb, codes.NOBODY, step, pause)

    def _claim(self, body: Body, claim: int, possible: bool) -> None:
        """Of those who want the same on one tick, all fail but the winner of a lot."""
        state = self._state
        if not possible:
            body.outcome = codes.FAILED
            return
        rival = self._claims[claim]
        if rival != codes.NOBODY:
            if state.roll(rival, codes.ROLL_LOT) >= state.roll(body.id, codes.ROLL_LOT):
                body.outcome = codes.FAILED
                return
            state.bodies[rival].outcome = codes.FAILED
        self._claims[claim] = body.id

    def _arrive(self, body: Body) -> None:
        state = self._state
        self._claims[2 * body.aim_spot] = codes.NOBODY
        state.lift(body)
        state.place(body, body.aim_spot)
        body.ep -= body.cost
        state.log.fold(body.id, codes.ARRIVE)
        state.report_action(codes.ARRIVE, body, 0, 0, 0)

    def _take_effect(self, body: Body, action: Action) -> None:
        state = self._state
        target = state.bodies[body.aim_seat] if action.aim == codes.AT_ALLY else body
        if action.heal:
            amount = min(action.heal, target.profile.hp - target.hp)
            target.hp += amount
            body.healed += amount
            state.log.fold(target.id, target.hp)
            self._report_help(codes.HEAL, body, target, amount, target.hp)
        if action.boost_ticks:
            target.boost = action
            target.boost_until = state.tick + action.boost_ticks
            target.booster = body.id
            self._report_help(codes.BOOST, body, target, target.boost_until, 0)
        if action.effect == codes.SMOKE:
            self._landscape.lay_smoke(action, body.aim_spot)
        elif action.effect:
            self._claims[2 * body.aim_spot + 1] = codes.NOBODY
            self._landscape.clear_way(action, body.aim_spot)
        if target is not body:
            state.touch(target)
            state.wake(target)

    def _report_help(self, kind: int, body: Body, target: Body, first: int, second: int) -> None:
        log = self._state.log
        if log.on:
            log.add(kind, target.seen_by, body.id, target.id, body.verb, codes.NOBODY)
            log.values(first, second, 0, 0)
