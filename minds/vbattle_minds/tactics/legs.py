"""Choosing a step, by judging the six neighbours. Each method gives a spot, or NOBODY."""

from vbattle_minds.tactics.chart import Chart
from vbattle_minds.tactics.trail import Trail
from vbattle_schemas import codes
from vbattle_world.bits import lowest_bit
from vbattle_world.dice import Dice, mix
from vbattle_world.views.fighter import Fighter
from vbattle_world.views.knowledge import Knowledge
from vbattle_world.views.view import View


def foes_near(view: View, spot: int, far: int) -> int:
    """List in the knowledge's `found` the enemies in sight of a spot, and count them."""
    far = min(far, view.knowledge.stage.radius)
    return view.knowledge.crowd.find(
        view.knowledge.ground.sight, spot, codes.AT_ENEMY, view.me.team, 1, far
    )


def nearest_foe(knowledge: Knowledge, team: int, spot: int) -> int:
    """The steps to the nearest enemy in sight of a spot, or NEVER."""
    sight, far = knowledge.ground.sight, knowledge.stage.sight
    least = codes.NEVER
    for index in range(knowledge.crowd.find(sight, spot, codes.AT_ENEMY, team, 1, far)):
        foe = knowledge.fighters[knowledge.found[index]]
        least = min(least, knowledge.grid.distance(spot, foe.spot))
    return least


def along(
    knowledge: Knowledge, walker: Fighter, start: int, goal: int, steps: int, dice: Dice
) -> int:
    """The spot some steps down a cheapest route, or NOBODY if there is no route."""
    routes = knowledge.ground.routes(walker.profile.gait)
    field = routes.field(goal, start)
    if field.costs[start] == codes.NEVER:
        return codes.NOBODY
    for _ in range(steps):
        best, straightest = start, 1e18
        for direction in range(6):
            spot = start + knowledge.grid.steps[direction]
            entry = routes.entry_costs[spot]
            if entry and field.costs[spot] == field.costs[start] - entry:
                flight = knowledge.grid.crow_flight(spot, goal) + dice.random()
                if flight < straightest:
                    best, straightest = spot, flight
        start = best
    return start


class Legs:
    def __init__(self, spacing: bool, ground: bool) -> None:
        self._spacing, self._ground = spacing, ground
        self._best = codes.NOBODY
        self._score = 0.0

    def follow(self, view: View, chart: Chart, trail: Trail) -> int:
        """Down a trail. The step may be into a door or wall that this warrior can clear."""
        here = view.me.spot
        choosy = self._ground and chart.contact and trail.steps(here) < 8
        self._begin(-1e18)
        downhill = trail.downhill(here)
        while downhill:
            spot = here + view.knowledge.grid.steps[lowest_bit(downhill)]
            downhill &= downhill - 1
            if self._is_free(chart, spot) and trail.tolls[view.knowledge.ground.terrain[spot]]:
                score = -trail.steps(spot)
                if choosy:
                    score += 2 * max(chart.advantage(spot), -1.0)
                self._offer(view, spot, score)
        return self._best

    def close_in(self, view: View, chart: Chart, reach: int) -> int:
        """To where an enemy is in reach. Trails are too stale for the last step."""
        me, knowledge = view.me, view.knowledge
        self._begin(-5)
        count = foes_near(view, me.spot, reach + 1)
        for direction in range(6 if count else 0):
            spot = me.spot + knowledge.grid.steps[direction]
            if not self._can_step(view, chart, spot):
                continue
            within = 0
            for index in range(count):
                foe = knowledge.fighters[knowledge.found[index]]
                within += 1 if knowledge.ground.sight.sees(spot, foe.spot, reach) else 0
            if within:
                self._offer(view, spot, self._footing(view, chart, spot) - 0.2 * min(within, 3))
        return self._best

    def give_ground(self, view: View, chart: Chart, room: int) -> int:
        """Away from the enemies within `room` steps, if there are any and it gains room."""
        me, knowledge = view.me, view.knowledge
        count = foes_near(view, me.spot, room + 1)
        pressure = self._pressure(knowledge, me.spot, count, room)
        self._begin(0.5 - pressure)
        for direction in range(6 if pressure else 0):
            spot = me.spot + knowledge.grid.steps[direction]
            if self._can_step(view, chart, spot):
                relief = -self._pressure(knowledge, spot, count, room)
                self._offer(view, spot, relief + self._footing(view, chart, spot))
        return self._best

    def towards(self, view: View, chart: Chart, goal: int) -> int:
        """Straight for something near, with no thought of what lies between."""
        me, knowledge = view.me, view.knowledge
        self._begin(-1.0 * knowledge.grid.crow_flight(me.spot, goal) + 0.5)
        for direction in range(6):
            spot = me.spot + knowledge.grid.steps[direction]
            if self._can_step(view, chart, spot):
                self._offer(view, spot, -1.0 * knowledge.grid.crow_flight(spot, goal))
        return self._best

    def improve(self, view: View, chart: Chart, anchor: int, spread: int) -> int:
        """Towards better ground that it sees nearby, no farther than `spread` from an anchor."""
        me, knowledge = view.me, view.knowledge
        far = min(spread + 1, knowledge.stage.radius, 3)
        self._begin(chart.advantage(me.spot) + 0.02)
        sight = knowledge.ground.sight
        for index in range(knowledge.crowd.find(sight, me.spot, codes.AT_CELL, 0, 1, far)):
            spot = knowledge.found[index]
            near = knowledge.grid.distance(spot, anchor) <= spread
            if near and self._can_step(view, chart, spot):
                walk = 0.02 * knowledge.grid.distance(me.spot, spot)
                self._offer(view, spot, chart.advantage(spot) - walk)
        return codes.NOBODY if self._best == codes.NOBODY else self.towards(view, chart, self._best)

    def anywhere(self, view: View, chart: Chart) -> int:
        self._begin(-1)
        for direction in range(6):
            spot = view.me.spot + view.knowledge.grid.steps[direction]
            if self._can_step(view, chart, spot):
                self._offer(view, spot, 0)
        return self._best

    def _pressure(self, knowledge: Knowledge, spot: int, count: int, room: int) -> int:
        pressure = 0
        for index in range(count):
            foe = knowledge.fighters[knowledge.found[index]]
            pressure += max(room + 1 - knowledge.grid.distance(spot, foe.spot), 0)
        return pressure

    def _footing(self, view: View, chart: Chart, spot: int) -> float:
        """The worth of the ground, less a little for the time that it takes to get there."""
        ticks = view.me.profile.gait.ticks[view.knowledge.ground.terrain[spot]]
        delay = 0.2 * ticks / view.me.profile.actions[codes.MOVE].ap - 0.2
        return (chart.advantage(spot) if self._ground else 0.0) - delay

    def _is_free(self, chart: Chart, spot: int) -> bool:
        if chart.knowledge.crowd.occupant[spot] != codes.NOBODY:
            return False
        return not self._spacing or chart.claims[spot] <= chart.knowledge.tick

    def _can_step(self, view: View, chart: Chart, spot: int) -> bool:
        if not self._is_free(chart, spot) or chart.is_hazard(spot):
            return False
        return view.me.profile.gait.ticks[view.knowledge.ground.terrain[spot]] > 0

    def _begin(self, least: float) -> None:
        self._best, self._score = codes.NOBODY, least

    def _offer(self, view: View, spot: int, score: float) -> None:
        score += (mix(view.lot(), view.knowledge.grid.tickets[spot]) & 1023) * 1e-6
        if score > self._score:
            self._best, self._score = spot, score
