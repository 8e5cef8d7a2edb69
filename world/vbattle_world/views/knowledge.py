"""What a team knows of a battle, and what that allows. Minds read nothing else."""

from array import array

from vbattle_schemas import codes
from vbattle_world.dice import mix
from vbattle_world.hexgrid.crowd import Crowd
from vbattle_world.setup.profile import Action
from vbattle_world.setup.stage import ABSENT, Stage
from vbattle_world.views.fighter import Fighter


class Knowledge:
    """Under fog or a delay each team has its own. Otherwise all know the same, and share one."""

    def __init__(self, stage: Stage) -> None:
        self.stage = stage
        self.has_map = stage.has_map
        self.grid = stage.grid
        self.ground = stage.ground
        self.tick = 0
        self.fighters = tuple([Fighter(stage, seat) for seat in range(len(stage.setup.seats))])
        self.crowd: Crowd = ABSENT
        self.found = array("i", [0]) * stage.most_found
        if self.has_map:
            self.crowd = Crowd(self.grid, stage.teams, stage.most_found)
            self.found = self.crowd.found

    def clear(self) -> None:
        self.tick = 0
        self.ground = self.stage.ground
        for fighter in self.fighters:
            self.lift(fighter)
            fighter.clear()

    def lift(self, fighter: Fighter) -> None:
        """Take a warrior off the map."""
        if fighter.seen and self.has_map:
            self.crowd.remove(fighter.id, fighter.team, fighter.spot)
        fighter.seen = False

    def place(self, fighter: Fighter) -> None:
        if fighter.seen and self.has_map:
            self.crowd.put(fighter.id, fighter.team, fighter.spot)

    def distance(self, one: Fighter, other: Fighter) -> int:
        return self.grid.distance(one.spot, other.spot) if self.has_map else 1

    def targets(self, me: Fighter, action: Action) -> int:
        """List in `found` the seats or spots that an action may be aimed at, and count them."""
        if action.aim == codes.AT_CELL:
            return self._cells(me, action) if self.has_map else 0
        if self.has_map:
            sight = self.ground.sight
            count = self.crowd.find(sight, me.spot, action.aim, me.team, action.near, action.far)
            if action.aim == codes.AT_ALLY:
                self.found[count] = me.id
                count += 1
            return count
        count = 0
        for other in self.fighters:
            if other.seen and (other.team == me.team) == (action.aim == codes.AT_ALLY):
                self.found[count] = other.id
                count += 1
        return count

    def can(self, me: Fighter, action: Action) -> bool:
        """Whether an action is legal against some target. `go` is not listed: see `refusal`."""
        if action.requires & ~me.flags:
            return False
        if not self.has_map:
            return action.aim != codes.AT_CELL  # While a battle lasts, there is an enemy.
        return action.aim == codes.AT_NOTHING or self.targets(me, action) > 0

    def refusal(self, me: Fighter, verb: int, seat: int, spot: int) -> int:
        """Why an order is not legal, or 0 if it is."""
        if not 0 <= verb < len(me.profile.actions):
            return codes.UNKNOWN_VERB
        action = me.profile.actions[verb]
        if action.requires & ~me.flags:
            return codes.MISSING_STATE
        if action.aim == codes.AT_NOTHING:
            return 0
        if action.aim == codes.AT_CELL:
            on_map = self.has_map and self.grid.holds(spot)
            return 0 if on_map and self._suits(me, action, spot) else codes.BAD_CELL
        if not 0 <= seat < len(self.fighters):
            return codes.BAD_TARGET
        other = self.fighters[seat]
        if not other.seen or (other.team == me.team) != (action.aim == codes.AT_ALLY):
            return codes.BAD_TARGET
        if self.has_map and other is not me and not self._reaches(me, action, other.spot):
            return codes.BAD_TARGET
        return 0

    def natural_target(self, me: Fighter, action: Action, lot: int) -> int:
        """The weakest enemy in reach, or the ally that lacks most HP. The lot settles ties."""
        count = self.targets(me, action)
        best = self.found[0] if count else codes.NOBODY
        least = codes.NEVER
        for index in range(count if count > 1 else 0):
            other = self.fighters[self.found[index]]
            hp = other.hp - other.profile.hp if action.aim == codes.AT_ALLY else other.hp
            if hp < least or (hp == least and mix(lot, other.id) < mix(lot, best)):
                best, least = other.id, hp
        return best

    def nearest_enemy(self, me: Fighter, lot: int) -> Fighter | None:
        """Of those that the team sees. The lot settles ties."""
        count = 0
        if self.has_map:
            sight = self.ground.sight
            count = self.crowd.find(sight, me.spot, codes.AT_ENEMY, me.team, 1, 1)
        best = None
        least = codes.NEVER
        for index in range(count or len(self.fighters)):
            other = self.fighters[self.found[index] if count else index]
            if other.seen and other.team != me.team:
                distance = self.distance(me, other)
                if best is None or distance < least:
                    best, least = other, distance
                elif distance == least and mix(lot, other.id) < mix(lot, best.id):
                    best = other
        return best

    def can_enter(self, me: Fighter, spot: int) -> bool:
        passable = me.profile.gait.ticks[self.ground.terrain[spot]] > 0
        return passable and self.crowd.occupant[spot] == codes.NOBODY

    def route_cost(self, me: Fighter, start: int, goal: int) -> int:
        """The cost of the cheapest route, ignoring warriors, or NEVER if there is none."""
        return self.ground.routes(me.profile.gait).field(goal, start).costs[start]

    def next_step(self, me: Fighter, start: int, goal: int, lot: int) -> int:
        """The neighbour to make for on the way to a goal, or NOBODY.

        Where a warrior blocks the cheapest step it takes the next best that loses no ground.
        The step may be into a door or wall that this warrior can clear.
        """
        routes = self.ground.routes(me.profile.gait)
        field = routes.field(goal, start)
        best = codes.NOBODY
        least = straightest = 0
        if field.costs[start] == codes.NEVER or start == goal:
            return best
        # Beside a taken goal, sidestepping would only circle it.
        farthest = field.costs[start] - (1 if self.grid.distance(start, goal) == 1 else 0)
        for direction in range(6):
            spot = start + self.grid.steps[direction]
            entry = routes.entry_costs[spot]
            if not entry or field.costs[spot] > farthest:
                continue
            if self.crowd.occupant[spot] != codes.NOBODY:
                continue
            cost = field.costs[spot] + entry
            flight = self.grid.crow_flight(spot, goal)
            if best == codes.NOBODY or cost < least or (cost == least and flight < straightest):
                best, least, straightest = spot, cost, flight
            elif cost == least and flight == straightest and lot & 1:
                best = spot
        return best

    def _cells(self, me: Fighter, action: Action) -> int:
        if action.verb == codes.GO:
            return 0
        sight = self.ground.sight
        count = 0
        for index in range(self.crowd.find(sight, me.spot, action.aim, 0, action.near, action.far)):
            if self._suits(me, action, self.found[index]):
                self.found[count] = self.found[index]
                count += 1
        if action.near == 0 and self._suits(me, action, me.spot):
            self.found[count] = me.spot
            count += 1
        return count

    def _suits(self, me: Fighter, action: Action, spot: int) -> bool:
        if action.verb == codes.GO:
            return True
        if not self._reaches(me, action, spot):
            return False
        if action.verb == codes.MOVE:
            return self.can_enter(me, spot)
        if action.effect == codes.SMOKE:
            return True
        return self.ground.soil(spot).becomes(action.effect) != codes.NOBODY

    def _reaches(self, me: Fighter, action: Action, spot: int) -> bool:
        far_enough = self.grid.distance(me.spot, spot) >= action.near
        return far_enough and self.ground.sight.sees(me.spot, spot, action.far)
