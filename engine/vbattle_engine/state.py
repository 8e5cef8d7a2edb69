"""The true state of a battle, and the few changes to it that several rules make."""

from array import array

from vbattle_engine.body import Body, Camp, Weights
from vbattle_engine.log import Log
from vbattle_engine.perception.stir import Stir
from vbattle_schemas import codes
from vbattle_world.dice import roll
from vbattle_world.hexgrid.crowd import Crowd
from vbattle_world.setup.profile import Action, Profile
from vbattle_world.setup.stage import ABSENT, Stage
from vbattle_world.views.view import View


class Muster:
    """A list of seats that never allocates."""

    def __init__(self, capacity: int) -> None:
        self.seats = array("i", [0]) * capacity
        self.count = 0


class State:
    def __init__(self, stage: Stage, views: list[View]) -> None:
        self.seats = count = len(views)
        self.stage = stage
        self.has_map = stage.has_map
        self.fog = stage.has_map and stage.setup.fog
        self.delay = stage.setup.delay
        self.grid = stage.grid
        self.ground = stage.ground
        self.crowd: Crowd = (
            Crowd(self.grid, stage.teams, stage.most_found) if self.has_map else ABSENT
        )
        self.camps = tuple([Camp(cause) for cause in stage.causes])
        rewards = [seat.reward for seat in stage.setup.seats]
        weights = {reward: Weights(reward) for reward in set(rewards)}
        self.bodies = tuple(
            [
                Body(stage, self.camps[view.me.side], view, weights[rewards[view.id]])
                for view in views
            ]
        )
        self.stir: Stir = Stir(stage) if self.has_map else ABSENT
        self.everyone = (1 << len(self.camps)) - 1
        self.log = Log(stage)
        # The queue of events. With many warriors a good share is due on every tick, and with few
        # the array is short, so scanning it beats keeping a heap.
        self.dues = array("i", [codes.NEVER]) * count
        self.freed = Muster(count)  # Those whose action is due, or was interrupted, on this tick.
        self.struck = Muster(count)
        self.changed = Muster(count)
        self.dice = 0
        self.tick = 0
        self.shaken = False  # Someone has fallen or forfeited since the referee last looked.
        self.stirred = False  # Someone has moved, come or gone, or the map has changed.

    def clear(self, dice: int, recording: bool) -> None:
        self.dice = dice
        self.tick = 0
        self.ground = self.stage.ground
        self.log.open(recording)
        self.freed.count = self.struck.count = self.changed.count = 0
        for camp in self.camps:
            camp.clear()
        for body in self.bodies:
            if body.hp > 0 and self.has_map:
                self.lift(body)
            body.clear()
            body.changed = False
            self.dues[body.id] = codes.NEVER

    def roll(self, seat: int, purpose: int) -> int:
        return roll(self.dice, self.tick, seat, purpose)

    def next_due(self) -> int:
        earliest = codes.NEVER
        for seat in range(self.seats):
            earliest = min(earliest, self.dues[seat])
        return earliest

    def move_clock(self, tick: int) -> None:
        """Jump to a tick, and list in `freed` whoever is due on it."""
        self.tick = self.log.tick = tick
        count = 0
        for seat in range(self.seats):
            # Writing every seat, and keeping only some, spares a branch that cannot be predicted.
            self.freed.seats[count] = seat
            count += 1 if self.dues[seat] == tick else 0
        self.freed.count = count

    def occupy(self, body: Body, verb: int, due: int) -> None:
        """Keep a warrior busy with an action, or stunned, until a tick."""
        body.verb = verb
        body.since = self.tick
        body.due = self.dues[body.id] = due
        self.touch(body)

    def release(self, body: Body) -> None:
        body.aim_seat = body.aim_spot = body.goal = codes.NOBODY
        body.verb = codes.FREE
        body.since = body.due = self.tick
        self.dues[body.id] = codes.NEVER
        self.touch(body)

    def recover(self, body: Body, action: Action, since: int) -> None:
        """Keep a warrior from starting anything, after an action that it completed on a tick."""
        self.occupy(body, codes.RECOVERING, since + action.recovery)
        body.deed, body.last_verb, body.since = action, action.verb, since
        in_time = len(action.cancel_into) > 0 and self.tick <= since + action.window_end
        body.prompt = since + action.window_start if in_time else codes.NEVER
        self.report_recovery(body)

    def wake(self, body: Body) -> None:
        """Cut a wait short, so that the warrior decides on this tick."""
        if body.verb == codes.WAIT and body.due > self.tick:
            self.report_completion(body, codes.INTERRUPTED)
            self.release(body)
            self.freed.seats[self.freed.count] = body.id
            self.freed.count += 1

    def touch(self, body: Body) -> None:
        if not body.changed:
            body.changed = True
            self.changed.seats[self.changed.count] = body.id
            self.changed.count += 1

    def strike(self, body: Body) -> None:
        if not body.struck:
            body.struck = True
            self.struck.seats[self.struck.count] = body.id
            self.struck.count += 1

    def can_stand(self, profile: Profile, spot: int) -> bool:
        passable = profile.gait.ticks[self.ground.terrain[spot]] > 0
        return passable and self.crowd.occupant[spot] == codes.NOBODY

    def lift(self, body: Body) -> None:
        self.crowd.remove(body.id, body.team, body.spot)
        self.stir.note(body.id, codes.NOBODY)
        self.stirred = True

    def place(self, body: Body, spot: int) -> None:
        body.spot = spot
        self.crowd.put(body.id, body.team, spot)
        self.stir.note(body.id, spot)
        self.stirred = True

    def enter(self, body: Body, profile: Profile, spot: int, due: int) -> None:
        """Put a warrior on the field, to make its first decision at tick `due`."""
        body.profile = profile
        body.hp = profile.hp
        body.ep = profile.ep
        body.flags = profile.states
        body.spot = spot
        body.known = True
        body.entered_at = self.tick
        body.seen_by = body.camp.cause.teammates if self.fog else self.everyone
        body.camp.living += 1
        self.occupy(body, codes.FREE, due)
        self.log.fold(body.id, profile.hp)
        if self.has_map:
            self.place(body, spot)
            self.log.fold_cell(spot)
        self.report_presence(body)

    def remove(self, body: Body, killer: int) -> None:
        body.hp = 0
        body.fell_at = self.tick
        body.camp.living -= 1
        self.shaken = True
        body.camp.deaths += 1
        if body.leader:
            body.camp.leader_fell_at = self.tick
        self.release(body)
        if self.has_map:
            self.lift(body)
        if self.log.on:
            self.log.add(codes.DEATH, body.seen_by, body.id, killer, codes.FREE, body.spot)

    def report(self, kind: int, body: Body, first: int, second: int) -> None:
        """Log something that happened to one warrior."""
        if self.log.on:
            self.log.add(kind, body.seen_by, body.id, codes.NOBODY, codes.FREE, codes.NOBODY)
            self.log.values(first, second, 0, 0)

    def report_action(self, kind: int, body: Body, first: int, second: int, third: int) -> None:
        """Log something about the action that a warrior has declared."""
        if self.log.on:
            self.log.add(kind, body.seen_by, body.id, body.aim_seat, body.verb, body.aim_spot)
            self.log.values(first, second, third, 0)

    def report_side(self, kind: int, seen_by: int, first: int, second: int, third: int) -> None:
        """Log something about no warrior in particular."""
        if self.log.on:
            self.log.add(kind, seen_by, codes.NOBODY, codes.NOBODY, codes.FREE, codes.NOBODY)
            self.log.values(first, second, third, 0)

    def report_presence(self, body: Body) -> None:
        if self.log.on:
            self.log.add(codes.ENTER, body.seen_by, body.id, codes.NOBODY, codes.FREE, body.spot)
            self.log.values(body.profile.index, body.hp, body.ep, body.flags)

    def report_declaration(self, body: Body) -> None:
        log = self.log
        if log.on:
            log.add(codes.DECLARE, body.seen_by, body.id, body.aim_seat, body.verb, body.aim_spot)
            log.values(body.since, body.due, body.forced, log.column(body.goal))
            log.more_values(log.row(body.goal), 0, 0, 0)

    def report_recovery(self, body: Body) -> None:
        log = self.log
        if log.on:
            log.add(
                codes.RECOVER, body.seen_by, body.id, codes.NOBODY, body.last_verb, codes.NOBODY
            )
            log.values(body.since, body.due, 0, 0)

    def report_completion(self, body: Body, outcome: int) -> None:
        self.report_action(codes.COMPLETE, body, outcome, body.ep, body.flags)
