"""The observation delay: a team knows its own at once, and its enemies as they were."""

from array import array
from collections import deque

from vbattle_engine.body import Body
from vbattle_engine.rules.command import Command
from vbattle_engine.state import State
from vbattle_schemas import codes
from vbattle_world.views.fighter import Fighter
from vbattle_world.views.knowledge import Knowledge


class Glimpse(Fighter):
    """A warrior as it was on one tick, on its way to being known."""

    def take(self, state: State, body: Body, tick: int) -> None:
        self.copy_from(body)
        self.id, self.team, self.tick = body.id, body.team, tick
        self.dealt, self.kills = body.dealt, body.kills
        self.seen_by = body.seen_by
        aims = body.aim_seat != codes.NOBODY
        self.aim_seen_by = state.bodies[body.aim_seat].seen_by if aims else 0


class Patchwork:
    """One team's knowledge, which mixes two times.

    A friend may now stand where an enemy then was. No cell holds two, so that enemy is a ghost.
    """

    def __init__(self, knowledge: Knowledge, team: int, sides: int) -> None:
        self.knowledge = knowledge
        self._team = team
        self._sides = sides
        self._dates = array("i", [0]) * len(knowledge.fighters)  # Of each one's last glimpse.
        self._unplaced: set[int] = set()  # Enemies who are in sight, but not on the map.

    def clear(self) -> None:
        self._unplaced.clear()

    def show_friend(self, body: Body) -> None:
        knowledge = self.knowledge
        fighter = knowledge.fighters[body.id]
        knowledge.lift(fighter)
        fighter.copy_from(body)
        if knowledge.has_map and fighter.seen:
            seat = knowledge.crowd.occupant[fighter.spot]
            if seat != codes.NOBODY and knowledge.fighters[seat].team != self._team:
                knowledge.lift(knowledge.fighters[seat])
                self._unplaced.add(seat)
            knowledge.place(fighter)

    def show_enemy(self, glimpse: Glimpse) -> None:
        knowledge = self.knowledge
        fighter = knowledge.fighters[glimpse.id]
        in_sight = fighter.seen or glimpse.id in self._unplaced
        knowledge.lift(fighter)
        self._unplaced.discard(glimpse.id)
        if not glimpse.seen_by & self._sides:
            if in_sight:
                fighter.lost_at = glimpse.tick
            return
        fighter.copy_from(glimpse)
        fighter.lost_at = 0
        if not glimpse.aim_seen_by & self._sides:
            fighter.aim_seat = codes.NOBODY
        if fighter.seen and knowledge.has_map:
            fighter.seen = False
            self._dates[glimpse.id] = glimpse.tick
            self._unplaced.add(glimpse.id)

    def place_enemies(self) -> None:
        if not self._unplaced:
            return
        knowledge = self.knowledge
        for seat in list(self._unplaced):
            fighter = knowledge.fighters[seat]
            fighter.seen = knowledge.crowd.occupant[fighter.spot] == codes.NOBODY
            fighter.lost_at = 0 if fighter.seen else self._dates[seat]
            if fighter.seen:
                knowledge.place(fighter)
                self._unplaced.remove(seat)


class Lag:
    """Holds back what each team may know of its enemies, and what that would wake."""

    def __init__(self, state: State, command: Command, knowledge: list[Knowledge]) -> None:
        """`knowledge` has one for each team."""
        self._state = state
        self._command = command
        sides = {cause.team: cause.teammates for cause in state.stage.causes}
        self._patchworks = tuple(
            [Patchwork(known, team, sides[team]) for team, known in enumerate(knowledge)]
        )
        self._glimpses: deque[Glimpse] = deque()
        self._spares: list[Glimpse] = []
        # What will wake someone once it is known: its tick, seat and alert, and if a wait ends.
        self._alarms: deque[tuple[int, int, int, bool]] = deque()

    def clear(self) -> None:
        self._spares += self._glimpses
        self._glimpses.clear()
        self._alarms.clear()
        for patchwork in self._patchworks:
            patchwork.clear()

    def record(self, tick: int) -> None:
        """Take in all that has changed, which a mind with no delay would first see on this tick."""
        state = self._state
        for index in range(state.changed.count):
            body = state.bodies[state.changed.seats[index]]
            body.changed = False
            self._patchworks[body.team].show_friend(body)
            glimpse = self._spares.pop() if self._spares else Glimpse(state.stage, body.id)
            glimpse.take(state, body, tick)
            self._glimpses.append(glimpse)
            if body.hp <= 0:
                self.set_alarm(body, 0, False)  # An order to attack it is done on that tick.
        state.changed.count = 0

    def catch_up(self) -> None:
        """Show each team all that is now old enough. The start of a battle is known at once."""
        state = self._state
        while self._glimpses:
            glimpse = self._glimpses[0]
            if glimpse.tick > max(state.tick - state.delay, 0):
                break
            self._spares.append(self._glimpses.popleft())
            body = state.bodies[glimpse.id]
            body.known_dealt, body.known_kills = glimpse.dealt, glimpse.kills
            for team in range(len(self._patchworks)):
                if team != glimpse.team:
                    self._patchworks[team].show_enemy(glimpse)
        for patchwork in self._patchworks:
            patchwork.knowledge.tick = state.tick
            if state.has_map:
                patchwork.place_enemies()
                if not state.fog:
                    patchwork.knowledge.ground = state.ground

    def pay_up(self) -> None:
        """The battle is over, so rewards are no longer held back."""
        for body in self._state.bodies:
            body.known_dealt, body.known_kills = body.dealt, body.kills

    def goes_unfelt(self, body: Body) -> bool:
        """Whether what has struck a warrior did it no harm. If so, it learns of that later."""
        if body.hp_loss or body.ep_loss or body.stun:
            return False
        body.struck = False
        body.assailant = codes.NOBODY
        self.set_alarm(body, codes.ALERT_UNDER_FIRE, True)
        return True

    def set_alarm(self, body: Body, alert: int, wakes: bool) -> None:
        self._alarms.append((self._state.tick + self._state.delay, body.id, alert, wakes))

    def next_alarm(self) -> int:
        return self._alarms[0][0] if self._alarms else codes.NEVER

    def ring(self) -> None:
        state = self._state
        while self.next_alarm() <= state.tick:
            _, seat, alert, wakes = self._alarms.popleft()
            body = state.bodies[seat]
            if wakes:
                state.wake(body)
            if alert and body.commanded:
                self._command.post(body.unit).alert(alert)
