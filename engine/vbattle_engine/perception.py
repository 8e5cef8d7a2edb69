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
        sides = {cause.team: cause.teammates for cause in state.stage.causes}
        self._sides = array("i", [sides[team] for team in range(state.stage.teams)])

    def clear(self) -> None:
        for knowledge in self._knowledge:
            knowledge.clear()

    def look(self) -> None:
        """After anything has stirred: see who is in sight, and wake those who wait for it."""
        state = self._state
        sight, reach = state.ground.sight, state.stage.sight
        for body in state.bodies:
            if body.hp <= 0:
                continue
            waiting = body.verb == codes.WAIT
            if state.fog or waiting or body.commanded:
                contact = state.crowd.any_in_sight(
                    sight, body.spot, codes.AT_ENEMY, body.team, reach
                )
                body.spotted = body.spotted or (contact and not body.in_contact)
                body.in_contact = contact
                if state.fog:
                    self._expose(body)
                if waiting and not contact:
                    body.foes_in_sight = 0
                elif waiting and body.keep_watch(state.crowd, sight):
                    state.wake(body)
        if state.fog:
            for body in state.bodies:
                # Who may know whom it aims at changes with who sees that target.
                aims = body.aim_seat != codes.NOBODY
                if aims and state.bodies[body.aim_seat].exposed_at == state.tick:
                    state.touch(body)
            for spot in self._landscape.altered:
                self._discover(spot)

    def publish(self) -> None:
        """Bring knowledge up to date. Until the next call, minds see nothing that changes."""
        state = self._state
        changed = state.changed
        for team in range(len(self._knowledge)):
            knowledge = self._knowledge[team]
            knowledge.tick = state.tick
            if state.has_map:
                self._publish_on_map(knowledge, self._sides[team])
                continue
            for index in range(changed.count):
                seat = changed.seats[index]
                knowledge.fighters[seat].copy_from(state.bodies[seat])
        for index in range(changed.count):
            state.bodies[changed.seats[index]].changed = False
        changed.count = 0

    def sides_knowing(self, spot: int) -> int:
        """The sides that know the present state of a cell."""
        sides = 0 if self._state.fog else self._state.everyone
        for team in range(len(self._knowledge)):
            if not self._is_stale(self._knowledge[team], spot):
                sides |= self._sides[team]
        return sides

    def _publish_on_map(self, knowledge: Knowledge, sides: int) -> None:
        state = self._state
        changed = state.changed
        if not state.fog:
            knowledge.ground = state.ground
        for index in range(changed.count):
            fighter = knowledge.fighters[changed.seats[index]]
            body = state.bodies[fighter.id]
            if fighter.seen and not body.seen_by & sides:
                fighter.lost_at = state.tick
                knowledge.lift(fighter)
            elif fighter.spot != body.spot or body.hp <= 0:
                knowledge.lift(fighter)
        for index in range(changed.count):
            body = state.bodies[changed.seats[index]]
            if body.seen_by & sides:
                fighter = knowledge.fighters[body.id]
                placed = fighter.seen
                fighter.copy_from(body)
                if not placed:
                    knowledge.place(fighter)
                # Only its own side knows whom it aims at, if that target is out of sight.
                foreign = body.aim_seat != codes.NOBODY and not body.camp.cause.teammates & sides
                if foreign and not state.bodies[body.aim_seat].seen_by & sides:
                    fighter.aim_seat = codes.NOBODY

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
