"""Who sees whom, and the copying of what is seen into each team's knowledge."""

from array import array

from vbattle_engine.body import Body
from vbattle_engine.perception.lag import Lag
from vbattle_engine.perception.lookout import Lookout
from vbattle_engine.rules.landscape import Landscape
from vbattle_engine.state import State
from vbattle_schemas import codes
from vbattle_world.hexgrid.ground import Ground
from vbattle_world.setup.stage import ABSENT
from vbattle_world.views.fighter import Fighter
from vbattle_world.views.knowledge import Knowledge


class Perception:
    def __init__(
        self, state: State, landscape: Landscape, knowledge: list[Knowledge], lag: Lag
    ) -> None:
        """`knowledge` has one for each team under fog or a delay, and otherwise just one."""
        self._lag = lag
        self._state = state
        self._landscape = landscape
        self._knowledge = tuple(knowledge)
        self._common = knowledge[0]
        self._aims_stale = False
        sides = {cause.team: cause.teammates for cause in state.stage.causes}
        self._sides = array("i", [sides[team] for team in range(state.stage.teams)])
        self._former_ground = state.stage.ground  # As it was at the last look.
        self._lookout: Lookout = ABSENT
        if state.has_map:
            teams = [body.team for body in state.bodies]
            self._lookout = Lookout(state.crowd, state.stir, teams, state.stage.sight)

    def clear(self) -> None:
        self._former_ground = self._state.stage.ground
        for knowledge in self._knowledge:
            knowledge.clear()

    def take_up(self) -> None:
        """Start from a state that was set by hand. Nothing in it is news to anyone."""
        state = self._state
        self._former_ground = state.ground.snapshot()
        self._lookout.follow(state.ground.sight, state.ground.sight)
        state.stir.settle()
        seat = self._lookout.next_affected(0)
        while seat != codes.NOBODY:
            body = state.bodies[seat]
            body.in_contact = self._lookout.witnesses[seat] != codes.NOBODY
            self._lookout.alerted[seat] = False
            seat = self._lookout.next_affected(seat)

    def look(self) -> None:
        """After anything has stirred: see who is in sight, and wake those who wait for it."""
        state = self._state
        self._aims_stale = False
        if state.stir.everywhere:
            state.stir.note_everyone()
            self._lookout.follow(self._former_ground.sight, state.ground.sight)
            for spot in self._landscape.altered:
                if self._is_stale(self._former_ground, spot):
                    self._former_ground = self._corrected(self._former_ground, spot)
        else:
            self._lookout.follow(state.ground.sight, state.ground.sight)
        state.stir.settle()
        seat = self._lookout.next_affected(0)
        while seat != codes.NOBODY:
            self._take_notice(state.bodies[seat])
            seat = self._lookout.next_affected(seat)
        if state.fog:
            if self._aims_stale:
                self._review_aims()
            for spot in self._landscape.altered:
                self._discover(spot)

    def publish(self) -> None:
        """Bring knowledge up to date. Until the next call, minds see nothing that changes."""
        state = self._state
        self._common.tick = state.tick
        for index in range(state.changed.count):
            body = state.bodies[state.changed.seats[index]]
            body.changed = False
            if not state.has_map:
                body.view.me.copy_from(body)
            elif body.known:
                self._publish_on_map(body, body.view.me, body.view.knowledge)
                if state.fog and body.exposed_at != codes.NOBODY:  # Or no enemy has ever seen it.
                    self._publish_to_enemies(body)
        state.changed.count = 0
        if state.fog:
            for knowledge in self._knowledge:
                knowledge.tick = state.tick
        elif state.has_map:
            self._common.ground = state.ground

    def pass_time(self) -> None:
        """The clock has moved to a tick on which nothing happens."""
        for knowledge in self._knowledge:
            knowledge.tick = self._state.tick

    def sides_knowing(self, spot: int) -> int:
        """The sides that know the present state of a cell."""
        sides = 0 if self._state.fog else self._state.everyone
        for team in range(len(self._knowledge)):
            if not self._is_stale(self._knowledge[team].ground, spot):
                sides |= self._sides[team]
        return sides

    def _publish_to_enemies(self, body: Body) -> None:
        for team in range(self._state.stage.teams):
            if team == body.team:
                continue
            knowledge, sides = self._knowledge[team], self._sides[team]
            fighter = knowledge.fighters[body.id]
            if body.seen_by & sides:
                self._publish_on_map(body, fighter, knowledge)
                # Only its own side knows whom it aims at, if that target is out of sight.
                aims = body.aim_seat != codes.NOBODY
                if aims and not self._state.bodies[body.aim_seat].seen_by & sides:
                    fighter.aim_seat = codes.NOBODY
            elif fighter.seen:
                fighter.lost_at = self._state.tick
                knowledge.lift(fighter)

    def _publish_on_map(self, body: Body, fighter: Fighter, knowledge: Knowledge) -> None:
        if fighter.spot != body.spot or body.hp <= 0:
            knowledge.lift(fighter)
        placed = fighter.seen
        fighter.copy_from(body)
        if not placed:
            knowledge.place(fighter)

    def _take_notice(self, body: Body) -> None:
        contact = self._lookout.witnesses[body.id] != codes.NOBODY
        changed = contact != body.in_contact
        body.in_contact = contact
        if self._state.fog and (changed or len(self._knowledge) > 2):
            self._expose(body)
        spotted, alerted = contact and changed, self._lookout.alerted[body.id] != 0
        self._lookout.alerted[body.id] = False
        if self._state.delay and self._state.tick:
            if spotted or alerted:
                self._lag.set_alarm(body, codes.ALERT_SPOTTED if spotted else 0, alerted)
            return
        body.spotted = body.spotted or spotted
        if alerted and body.verb == codes.WAIT:
            self._state.wake(body)

    def _review_aims(self) -> None:
        """Who may know whom a warrior aims at changes with who sees that target."""
        state = self._state
        for body in state.bodies:
            aims = body.aim_seat != codes.NOBODY
            if aims and state.bodies[body.aim_seat].exposed_at == state.tick:
                state.touch(body)

    def _expose(self, body: Body) -> None:
        """Sight is symmetric, so a warrior is seen by exactly the teams that it sees."""
        state = self._state
        seen_by = self._sides[body.team]
        if body.in_contact and len(self._knowledge) == 2:
            seen_by = state.everyone
        elif body.in_contact:
            for team in range(len(self._knowledge)):
                if self._team_sees(team, body.spot):
                    seen_by |= self._sides[team]
        if seen_by != body.seen_by:
            body.seen_by = seen_by
            body.exposed_at = state.tick
            self._aims_stale = self._aims_stale or body.aimed_at_until > state.tick
            state.touch(body)
            state.report(codes.SIGHT, body, 0, 0)

    def _discover(self, spot: int) -> None:
        for team in range(len(self._knowledge)):
            knowledge = self._knowledge[team]
            if self._is_stale(knowledge.ground, spot) and self._team_sees(team, spot):
                knowledge.ground = self._corrected(knowledge.ground, spot)
                self._landscape.report(spot, self._sides[team])

    def _is_stale(self, known: Ground, spot: int) -> bool:
        truth = self._state.ground
        return known.terrain[spot] != truth.terrain[spot] or known.smoky[spot] != truth.smoky[spot]

    def _corrected(self, known: Ground, spot: int) -> Ground:
        truth = self._state.ground
        return known.changed(spot, truth.terrain[spot], truth.smoky[spot] != 0)

    def _team_sees(self, team: int, spot: int) -> bool:
        state = self._state
        occupant = state.crowd.occupant[spot]
        if occupant != codes.NOBODY and state.bodies[occupant].team == team:
            return True
        sight = state.ground.sight
        return state.crowd.any_in_sight(sight, spot, codes.AT_ALLY, team, state.stage.sight)
