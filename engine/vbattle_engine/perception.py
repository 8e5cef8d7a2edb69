"""Who sees whom, and the copying of what is seen into each team's knowledge."""

from array import array

from vbattle_engine.body import Body
from vbattle_engine.landscape import Landscape
from vbattle_engine.state import State
from vbattle_schemas import codes
from vbattle_world.knowledge import Knowledge


class Perception:
    def __init__(self, state: State, landscape: Landscape, knowledge: list[Knowledge]) -> None:
        """`knowledge` has one for each team under fog, and otherwise just one."""
        self._state = state
        self._landscape = landscape
        self._knowledge = tuple(knowledge)
        self._common = knowledge[0]
        self._aims_stale = False
        sides = {cause.team: cause.teammates for cause in state.stage.causes}
        self._sides = array("i", [sides[team] for team in range(state.stage.teams)])

    def clear(self) -> None:
        for knowledge in self._knowledge:
            knowledge.clear()

    def look(self) -> None:
        """After anything has stirred: see who is in sight, and wake those who wait for it."""
        state = self._state
        self._aims_stale = False
        seat = state.stir.next_affected(0)
        while seat != codes.NOBODY:
            self._look_about(state.bodies[seat])
            seat = state.stir.next_affected(seat + 1)
        state.stir.settle()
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
            elif body.seen_by == body.camp.cause.teammates and body.exposed_at == codes.NOBODY:
                self._publish_on_map(
                    body, body.view.knowledge, body.seen_by
                )  # No one else knows it.
            else:
                for team in range(len(self._knowledge)):
                    self._publish_on_map(body, self._knowledge[team], self._sides[team])
        state.changed.count = 0
        if state.fog:
            for knowledge in self._knowledge:
                knowledge.tick = state.tick
        elif state.has_map:
            self._common.ground = state.ground

    def sides_knowing(self, spot: int) -> int:
        """The sides that know the present state of a cell."""
        sides = 0 if self._state.fog else self._state.everyone
        for team in range(len(self._knowledge)):
            if not self._is_stale(self._knowledge[team], spot):
                sides |= self._sides[team]
        return sides

    def _publish_on_map(self, body: Body, knowledge: Knowledge, sides: int) -> None:
        fighter = knowledge.fighters[body.id]
        if not body.seen_by & sides:
            if fighter.seen:
                fighter.lost_at = self._state.tick
                knowledge.lift(fighter)
            return
        if fighter.spot != body.spot or body.hp <= 0:
            knowledge.lift(fighter)
        placed = fighter.seen
        fighter.copy_from(body)
        if not placed:
            knowledge.place(fighter)
        # Only its own side knows whom it aims at, if that target is out of sight.
        foreign = body.aim_seat != codes.NOBODY and not body.camp.cause.teammates & sides
        if foreign and not self._state.bodies[body.aim_seat].seen_by & sides:
            fighter.aim_seat = codes.NOBODY

    def _look_about(self, body: Body) -> None:
        waiting = body.verb == codes.WAIT
        if not (self._state.fog or waiting or body.commanded):
            return
        contact = self._sees_an_enemy(body)
        changed = contact != body.in_contact
        body.spotted = body.spotted or (contact and changed)
        body.in_contact = contact
        if self._state.fog and (changed or len(self._knowledge) > 2):
            self._expose(body)
        if waiting and not contact:
            body.foes_in_sight = 0
        elif waiting and body.keep_watch(self._state.crowd, self._state.ground.sight):
            self._state.wake(body)

    def _sees_an_enemy(self, body: Body) -> bool:
        """Most often it still sees the one that it saw last."""
        state = self._state
        reach = state.stage.sight
        there = state.stir.spots[body.witness] if body.witness != codes.NOBODY else codes.NOBODY
        if there == codes.NOBODY or not state.ground.sight.sees(body.spot, there, reach):
            body.witness = state.crowd.one_in_sight(
                state.ground.sight, body.spot, codes.AT_ENEMY, body.team, reach
            )
        return body.witness != codes.NOBODY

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
        truth = self._state.ground
        for team in range(len(self._knowledge)):
            knowledge = self._knowledge[team]
            if self._is_stale(knowledge, spot) and self._team_sees(team, spot):
                smoky = truth.smoky[spot] != 0
                knowledge.ground = knowledge.ground.changed(spot, truth.terrain[spot], smoky)
                self._landscape.report(spot, self._sides[team])

    def _is_stale(self, knowledge: Knowledge, spot: int) -> bool:
        known, truth = knowledge.ground, self._state.ground
        return known.terrain[spot] != truth.terrain[spot] or known.smoky[spot] != truth.smoky[spot]

    def _team_sees(self, team: int, spot: int) -> bool:
        state = self._state
        occupant = state.crowd.occupant[spot]
        if occupant != codes.NOBODY and state.bodies[occupant].team == team:
            return True
        sight = state.ground.sight
        return state.crowd.any_in_sight(sight, spot, codes.AT_ALLY, team, state.stage.sight)
