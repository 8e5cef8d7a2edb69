"""One battle: it advances, lists its requests and takes answers. It never waits or does I/O."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from vbattle_engine.body import Body
from vbattle_engine.perception.lag import Lag
from vbattle_engine.perception.perception import Perception
from vbattle_engine.rules.actions import Actions
from vbattle_engine.rules.backlog import Backlog
from vbattle_engine.rules.combat import Combat
from vbattle_engine.rules.command import Command
from vbattle_engine.rules.landscape import Landscape
from vbattle_engine.rules.recruiting import Recruiter
from vbattle_engine.rules.referee import Referee
from vbattle_engine.snapshot import snapshot_of
from vbattle_engine.state import Muster, State
from vbattle_schemas import codes
from vbattle_schemas.battle import Setup
from vbattle_world.setup.stage import ABSENT, stage_of
from vbattle_world.views.knowledge import Knowledge
from vbattle_world.views.outlook import Bout, Outlook
from vbattle_world.views.seating import bouts_of
from vbattle_world.views.unit_view import UnitView
from vbattle_world.views.view import View


class Battle:
    """Built once for a setup, and fought any number of times.

    battle.start(dice)
    while battle.advance():
        for view in battle.requests():
            battle.answer(view, mind.decide(view))
    """

    def __init__(self, setup: Setup) -> None:
        stage = stage_of(setup)
        apart = (stage.has_map and setup.fog) or setup.delay > 0
        knowledge = [Knowledge(stage) for _ in range(stage.teams if apart else 1)]
        self.setup = setup
        self.bouts: tuple[Bout, ...] = ()
        for cause in stage.causes:
            known = knowledge[cause.team if apart else 0]
            self.bouts += tuple(bouts_of(known, cause.side, len(self.bouts)))
        by_actor = {outlook.id: outlook for bout in self.bouts for outlook in bout.outlooks}
        actors = len(setup.seats) + len(setup.units)
        # A unit that nobody commands has no view, and is never asked.
        self.outlooks = tuple([by_actor.get(actor, ABSENT) for actor in range(actors)])
        views = [view for view in self.outlooks if isinstance(view, View)]
        unit_views = {view.id: view for view in self.outlooks if isinstance(view, UnitView)}

        self.views = tuple(views)
        self.state = State(stage, views)
        self.log = self.state.log
        self.referee = Referee(self.state)
        self.landscape = Landscape(self.state)
        self._combat = Combat(self.state)
        self._actions = Actions(self.state, self._combat, self.landscape)
        self._recruiter = Recruiter(self.state)
        self._command = Command(self.state, self._recruiter, unit_views)
        self._lag: Lag = Lag(self.state, self._command, knowledge) if setup.delay else ABSENT
        self._perception = Perception(self.state, self.landscape, knowledge, self._lag)

        self.asked = Muster(actors)  # The actors whose requests are open, oldest first.
        self.first_new = 0  # Where in `asked` the requests of the last advance begin.
        self._exhausted = Muster(actors)
        self.backlog = Backlog(self.state, self._command, self.asked)
        self._verdicts = self.backlog.verdicts
        self._begun = False
        self.decisions = 0

    def start(self, dice: int, recording: bool = False) -> None:
        """Set out the armies anew. Whoever drives the battle opens each of its bouts."""
        self.backlog.clear()
        self.asked.count = self._exhausted.count = self.first_new = self.decisions = 0
        self._begun = False
        self.state.clear(dice, recording)
        self.referee.clear()
        self._perception.clear()
        if self.state.has_map:
            self.landscape.clear()
        if self._command.active:
            self._command.clear()
        if self.state.delay:
            self._lag.clear()
        self._recruiter.deploy()

    def take_up(self, smoke: dict[int, int]) -> None:
        """Go on from a state that a simulation has set, by asking all who are due to decide."""
        state = self.state
        self._begun = True
        state.move_clock(state.tick)
        for index in range(state.freed.count):
            state.release(state.bodies[state.freed.seats[index]])
        if state.has_map:
            self.landscape.take_up(smoke)
            self._perception.take_up()
        state.stirred = False
        self.referee.review()
        if self.referee.over:
            self._conclude()
        else:
            self._ask(state)

    def advance(self, until: int = codes.NEVER) -> bool:
        """Play on to the next new request, or to tick `until`. Returns False once it is over.

        A request that has no answer yet stays open, and its warrior stands idle. Answers take
        effect as the clock leaves the tick, so nothing happens if it is at `until` already.
        """
        state = self.state
        while not self.referee.over:
            tick = 0
            if self._begun:
                if until <= state.tick:
                    self.first_new = self.asked.count
                    return True
                self._declare_answers(state)
                tick = self._next_tick()
                if self.backlog.active or tick > until:
                    tick = self._keep_time(tick, until)
                    if tick == codes.NOBODY:
                        continue
            self._begun = True
            self._play(state, tick)
            if self.referee.over:
                self._conclude()
            elif self._ask(state):
                return True
        return False

    def requests(self) -> list[Outlook]:
        """The views of those whom the last advance newly asked to decide."""
        asked = self.asked
        return [self.outlooks[asked.seats[i]] for i in range(self.first_new, asked.count)]

    def open_requests(self) -> list[Outlook]:
        """The views of all who have been asked and have not answered, oldest first."""
        asked = self.asked
        return [
            self.outlooks[asked.seats[i]]
            for i in range(asked.count)
            if self._verdicts[asked.seats[i]] == codes.UNANSWERED
        ]

    def line_up(self, ranks: Mapping[int, int]) -> None:
        """Have this tick's answers take effect in a given order, by actor, as in a record."""
        asked = self.asked
        ranked = [(ranks.get(actor, 0), actor) for actor in list(asked.seats)[: asked.count]]
        for index, (_, actor) in enumerate(sorted(ranked)):
            asked.seats[index] = actor

    def answer(self, outlook: Outlook, answer: object) -> int:
        """Take the answer to an open request. Returns why it is refused, or 0.

        No answer takes effect before the next advance, so the order that they come in is no matter.
        """
        self._expect(outlook)
        if outlook.id < self.state.seats:
            return self.answer_for(self.views[outlook.id], answer)
        view = self._command.view(outlook.id)
        self._verdicts[outlook.id] = self.backlog.take_command(view, answer)
        return self._verdicts[outlook.id]

    def answer_for(self, view: View, answer: object) -> int:
        """The same, for a compiled driver that has just taken this view from `asked`."""
        verdict = self.backlog.take(view, answer) if self.backlog.active else view.read(answer)
        self._verdicts[view.id] = verdict
        return verdict

    def refuse(self, outlook: Outlook, refusal: int) -> None:
        """Close a request that got no usable answer. A warrior waits for one tick."""
        self._expect(outlook)
        self._verdicts[outlook.id] = max(refusal, codes.MIND_RAISED)

    def forfeit(self, side: int) -> None:
        """The side is defeated on the next tick."""
        if not 0 <= side < len(self.state.camps):
            raise ValueError(f"this battle has no side {side}")
        self.state.camps[side].forfeits = True
        self.state.shaken = self.backlog.active = True

    def halt(self) -> None:
        """Stop now because the wall clock has run out, leaving open requests unanswered."""
        if not self.referee.over:
            self.referee.halt(codes.BY_CLOCK)
            self._conclude()

    def snapshot(self) -> NDArray[np.int32]:
        """Events that assign the present state. From now on the log is kept, to follow them."""
        return snapshot_of(
            self.state,
            self.landscape,
            self._perception,
            self._recruiter,
            self._command,
            self.referee,
        )

    def _expect(self, outlook: Outlook) -> None:
        actor = codes.NOBODY if outlook is None else outlook.id
        ours = 0 <= actor < len(self.outlooks) and self.outlooks[actor] is outlook
        if not ours or self._verdicts[actor] == codes.NOT_ASKED:
            raise ValueError("that view has no open request in this battle")

    def _next_tick(self) -> int:
        tick = min(self.state.next_due(), self.referee.next_due, self.landscape.next_due)
        return min(tick, self._command.next_due()) if self._command.active else tick

    def _keep_time(self, tick: int, until: int) -> int:
        """The next tick to play, out of lockstep. NOBODY if the clock has stopped short of it."""
        state = self.state
        tick = state.tick + 1 if state.shaken else min(tick, self.backlog.next_prompt())
        if state.delay:
            tick = min(tick, self._lag.next_alarm())
            if tick > state.tick + 1:  # What has just been declared can be seen before then.
                self._lag.record(state.tick + 1)
        pause = min(until, self.backlog.next_arrival())
        if tick <= pause:
            return tick
        state.tick = state.log.tick = pause
        self._perception.pass_time()
        if state.delay:
            self._lag.catch_up()
        return codes.NOBODY

    def _play(self, state: State, tick: int) -> None:
        """Steps 1 to 4 of a tick."""
        state.move_clock(tick)
        if self.referee.stop_action is not None:
            for index in range(state.freed.count):
                self.referee.witness(state.bodies[state.freed.seats[index]])
        self._actions.finish_due()
        if tick >= self.landscape.next_due:
            self.landscape.play()
        for index in range(state.struck.count):
            body = state.bodies[state.struck.seats[index]]
            if state.delay and self._lag.goes_unfelt(body):
                continue
            self._combat.land(body)
            if body.commanded:
                self._command.hear_of_blow(body)
        state.struck.count = 0
        if state.shaken or self.referee.watchful or tick >= self.referee.next_due:
            self.referee.review()
        if state.stirred and not self.referee.over:
            state.stirred = False
            self._perception.look()
        if state.delay and not self.referee.over:
            self._lag.ring()
        if self._command.active and not self.referee.over:
            self._command.review()
        if state.delay:
            self._lag.record(tick)
            self._lag.catch_up()

    def _ask(self, state: State) -> bool:
        """Step 5: list those who must decide. Returns whether there are any."""
        if self.asked.count:
            self.backlog.review()
        self.first_new = self.asked.count
        if self._command.active:
            self._ask_commanders()
        for index in range(state.freed.count):
            body = state.bodies[state.freed.seats[index]]
            if body.hp <= 0 or body.verb != codes.FREE:
                continue
            if body.ep < 0:
                self._exhausted.seats[self._exhausted.count] = body.id
                self._exhausted.count += 1
                continue
            self._ask_warrior(state, body)
        if self.backlog.active:
            self._ask_recovering()
        if self.asked.count or state.fog:
            self._perception.publish()
        return self.asked.count > self.first_new

    def _ask_warrior(self, state: State, body: Body) -> None:
        body.view.reward = body.collect_reward(state.tick) if body.weights.shaped else 0
        if body.commanded:
            body.view.task = body.task
            body.view.waypoint, body.view.task_done = body.waypoint, body.task_done
        body.view.bout.held_since = body.camp.held_since
        self._open_request(body.id)

    def _ask_recovering(self) -> None:
        for body in self.state.bodies:
            if self.backlog.is_prompted(body):
                self._ask_warrior(self.state, body)

    def _ask_commanders(self) -> None:
        for post in self._command.posts:
            view = self._command.summon(post)
            if view is not None:
                view.bout.held_since = self.state.camps[view.bout.cause.side].held_since
                self._open_request(view.id)

    def _open_request(self, actor: int) -> None:
        self._verdicts[actor] = codes.UNANSWERED
        self.asked.seats[self.asked.count] = actor
        self.asked.count += 1
        self.backlog.asked_at[actor] = self.state.tick
        self.decisions += 1

    def _declare_answers(self, state: State) -> None:
        kept = 0
        for index in range(self.asked.count):
            actor = self.asked.seats[index]
            verdict = self._verdicts[actor]
            if verdict or self.backlog.active:
                verdict = self.backlog.settle(actor, verdict)
                if verdict == codes.UNANSWERED:
                    self.asked.seats[kept] = actor
                    kept += 1
                    continue
            self._verdicts[actor] = codes.NOT_ASKED
            if verdict:
                if verdict != codes.NOT_ASKED:
                    self._carry_out_refusal(actor, verdict)
            elif actor < state.seats:
                self._actions.declare_intent(actor)
            else:
                self._command.obey(self._command.view(actor))
        self.asked.count = self.first_new = kept
        for index in range(self._exhausted.count):
            self._actions.force_rest(self._exhausted.seats[index])
        self._exhausted.count = 0

    def _carry_out_refusal(self, actor: int, refusal: int) -> None:
        state = self.state
        if self.log.on:
            side = self.outlooks[actor].bout.cause.side
            self.log.add(codes.REFUSE, 1 << side, actor, codes.NOBODY, codes.FREE, codes.NOBODY)
            self.log.values(refusal, 0, 0, 0)
        if actor >= state.seats:
            self._command.post(actor).open = False
        elif state.bodies[actor].verb == codes.RECOVERING:
            self.backlog.postpone(state.bodies[actor], 1)
        else:
            self._actions.declare(state.bodies[actor], codes.WAIT, codes.NOBODY, codes.NOBODY, 1)

    def _conclude(self) -> None:
        state = self.state
        referee = self.referee
        self._perception.publish()
        if state.delay:
            self._lag.pay_up()
        for bout in self.bouts:
            side = bout.cause.side
            bout.close(referee.reason, (referee.winners >> side & 1) - (referee.losers >> side & 1))
            bout.held_since = state.camps[side].held_since
        for body in state.bodies:
            if body.known:
                final = body.weights.for_score(body.view.bout.score)
                body.view.reward = body.collect_reward(state.tick) + final
        for post in self._command.posts:
            if post.view is not None:
                post.view.reward = post.view.bout.score
