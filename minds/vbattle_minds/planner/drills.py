"""The drills by which squads carry out their platoon's task: one class for each kind of task."""

import math
from collections.abc import Iterable

from vbattle_minds.planner.company import SquadMember
from vbattle_minds.planner.corridor import Corridor, MemberOrders
from vbattle_minds.planner.matrix import PlatoonTask
from vbattle_minds.planner.situation import Site, Situation
from vbattle_minds.planner.tick_context import TickContext
from vbattle_schemas.fields import Cell

_ARRIVED_SHARE = 0.8  # The share of a platoon that must be there for it to have arrived.
_WIDTH = 4  # How far a platoon may stray to either side of its route.
_EARLY_STEPS = 4  # A platoon sets out this many steps before it would just arrive on time.
_HEAD_START = 10  # The ticks by which sappers set out first.
_ROOM = 3  # How far from a barrier the rest keep until the sappers have got to it.
_PACKING = 4  # The cost of each step between a warrior's place and the middle of its site.
_EXPOSURE_COST = 8  # How many such steps a warrior would give to wait out of fire.
_FULL_THREAT = 0.1  # The threat, in HP per tick, that counts in full.
_BOUND = 1  # How far a line advances at a time.
_STANDOFF = 2  # How near to the enemy a line gets before everyone goes in.
_FORMED_SHARE = 0.6  # The share of a platoon that must then be in or just behind the line.
_MAX_LEAD = 2  # How far anyone on the march may get in front of the rest.
_GUARD_RANGE = 2  # How far from a way its guards stand, so that several can strike at once.
_SMOKE_DISTANCE = 2  # How far from a platoon its smoke is laid.


class Drill:
    """A task under way. It goes on after it is done, until the platoon is given another."""

    def __init__(self, task: PlatoonTask, situation: Situation, phase: list[PlatoonTask]) -> None:
        self.task, self._situation = task, situation
        head_count = sum(len(each.platoon.members) for each in phase if each.site is task.site)
        # How far they all stretch from the middle of the site when they have closed up.
        self._radius = 2 + math.ceil(math.sqrt(head_count))
        self.done = self._looked = False
        self.urgent = False  # The next phase cannot wait for the other platoons.

    def member_orders(self, context: TickContext) -> MemberOrders:
        """What the platoon's members are to do now. This also updates `done` and `urgent`."""
        raise NotImplementedError

    @property
    def _members(self) -> list[SquadMember]:
        return self.task.platoon.members

    def _nearest(self, context: TickContext, members: list[SquadMember], cell: Cell) -> SquadMember:
        return min(members, key=lambda each: context.terrain.distance(each.cell, cell))

    def _corridor(self, context: TickContext, route: Iterable[Cell], shut: set[Cell]) -> Corridor:
        cells = [*route, *[each.cell for each in self._members]]
        return Corridor(context, cells, _WIDTH, shut, self._situation.is_wary)

    def _gather(self, context: TickContext, site: Site, route: tuple[Cell, ...]) -> MemberOrders:
        """Close up on a site. Beside a way in, keep out of its fire and let sappers through."""
        terrain, shut = context.terrain, self._shut_cells(site)
        corridor = self._corridor(context, [*route, site.middle], shut)
        workers = self._sappers(context, site)
        is_manned = any(terrain.distance(each.cell, site.middle) <= 2 for each in workers)
        room = 0 if not workers else 1 if is_manned else _ROOM
        exposure = _EXPOSURE_COST if site.way else 0
        costs = {
            cell: steps + exposure * min(context.threats.get(cell, 0) / _FULL_THREAT, 1)
            for cell, steps in terrain.steps([site.middle], self._radius, shut).items()
        }
        goals = {cell: _PACKING * cost for cell, cost in costs.items() if cost >= room}
        if site.way and not workers and not self._has_looked(context, site):
            workers = [self._nearest(context, self._members, site.middle)]
        rest = [each for each in self._members if each not in workers]
        return corridor.march(workers, {site.middle: 0}) | corridor.march(rest, goals)

    def _has_looked(self, context: TickContext, site: Site) -> bool:
        """Whether any member has seen the site's way, which fog hides from a safe distance."""
        way = site.way[0]
        near = [each for each in self._members if context.terrain.distance(each.cell, way) <= _ROOM]
        self._looked |= any(context.view.in_sight(each.cell, way) for each in near)
        return self._looked

    def _guard(self, context: TickContext, route: tuple[Cell, ...]) -> MemberOrders:
        """Form an arc round the inner end of a way, or else a ring with shooters in the middle."""
        site, terrain = self.task.site, context.terrain
        area = terrain.steps([site.middle], self._radius, site.way)
        steps = terrain.steps(site.way or [site.middle], self._radius)
        corridor = self._corridor(context, [*route, *area], set())
        ranks: dict[int, list[SquadMember]] = {}
        for member in self._members:
            reach = member.skills.reach if member.skills.fights else 3
            depth = _GUARD_RANGE + reach - 1 if site.way else _GUARD_RANGE * member.skills.fights
            ranks.setdefault(depth, []).append(member)
        orders: MemberOrders = {}
        for depth, rank in ranks.items():
            goals = {c: float(_PACKING * abs(steps[c] - depth)) for c in area if c in steps}
            orders |= corridor.place(rank, goals)
        return orders

    def _shut_cells(self, site: Site) -> set[Cell]:
        return (self._situation.ways - set(self.task.leg.way)) | set(site.way)

    def _sappers(self, context: TickContext, site: Site) -> list[SquadMember]:
        is_barred = any(context.terrain.is_barrier(cell) for cell in site.way)
        return [each for each in self._members if is_barred and each.skills.breaches]

    def _screen(self, context: TickContext) -> MemberOrders:
        """Lay smoke towards the nearest enemy who can see the platoon, if any can."""
        view, terrain = context.view, context.terrain
        smokers = [each for each in self._members if each.skills.smokes]
        middle = terrain.middle([each.cell for each in self._members])
        watchers = [cell for cell in context.enemies if view.in_sight(middle, cell)]
        if not (smokers and watchers):
            return {}
        watcher = min(watchers, key=lambda cell: terrain.distance(cell, middle))
        nearby = terrain.steps([middle], _SMOKE_DISTANCE)
        cell = min(nearby, key=lambda each: terrain.distance(each, watcher))
        return {self._nearest(context, smokers, cell): ("smoke", (cell,))}

    def _release(self, *cells: Cell) -> MemberOrders:
        return dict.fromkeys(self._members, ("attack", cells))


class MoveDrill(Drill):
    """A march to a site, which is done when most of the platoon is there."""

    _start_tick: int | None = None

    def member_orders(self, context: TickContext) -> MemberOrders:
        task, situation = self.task, self._situation
        near = context.terrain.steps([task.site.middle], self._radius, self._shut_cells(task.site))
        members = self._members
        self.done |= sum(each.cell in near for each in members) >= _ARRIVED_SHARE * len(members)
        if task.site in situation.guarded:
            return self._guard(context, task.leg.route)
        if task.site.way:
            return self._approach_way(context)
        if situation.is_race and task.site is situation.objective:
            return self._release()
        orders = self._gather(context, task.site, task.leg.route)
        if not situation.guarded and situation.mission != "reconnoitre":
            orders |= self._halt_those_ahead(context)
        return orders | (self._screen(context) if task.screened and not self.done else {})

    def _approach_way(self, context: TickContext) -> MemberOrders:
        """Time the start so that platoons arrive together, and none waits in another's path."""
        task, tick, steps_left = self.task, context.view.tick, context.steps_left
        if self._start_tick is None:
            if max(steps_left.values()) > steps_left[task] + _EARLY_STEPS:
                return {}
            self._start_tick = tick
        orders = self._gather(context, task.site, task.leg.route)
        if tick < self._start_tick + _HEAD_START and (sappers := self._sappers(context, task.site)):
            return {each: orders[each] for each in sappers}
        return orders

    def _halt_those_ahead(self, context: TickContext) -> MemberOrders:
        front = context.front(self.task.site)
        lead = {each: front.line - front.steps.get(each.cell, front.line) for each in self._members}
        return {member: ("hold", ()) for member, steps in lead.items() if steps > _MAX_LEAD}


class BreachDrill(Drill):
    """The opening of a way: those with tools take a cell each, and the rest close up behind."""

    def member_orders(self, context: TickContext) -> MemberOrders:
        task, terrain = self.task, context.terrain
        work: MemberOrders = {}
        barriers = [each for each in task.leg.way if terrain.is_barrier(each)]
        for cell in barriers:
            is_door = context.view.terrain(cell).opens_to is not None
            workers = [
                each
                for each in self._members
                if each not in work and (each.skills.breaches or (is_door and each.skills.opens))
            ]
            if workers:
                worker = self._nearest(context, workers, cell)
                rest = [each for each in barriers if each != cell]
                work[worker] = ("breach", (*self._way_to(context, worker, cell), cell, *rest))
        self.done = not work
        return self._gather(context, task.start, ()) | work

    def _way_to(self, context: TickContext, worker: SquadMember, cell: Cell) -> tuple[Cell, ...]:
        if context.terrain.distance(worker.cell, cell) <= 2:
            return ()
        corridor = self._corridor(context, self.task.leg.route, self._shut_cells(self.task.start))
        goals = dict.fromkeys(context.terrain.neighbours(cell), 0.0)
        return corridor.paths([worker], goals)[worker][2:]


class SmokeDrill(Drill):
    """The laying of a smoke screen, which is done when the smoke is up."""

    def member_orders(self, context: TickContext) -> MemberOrders:
        screen = self._screen(context)
        self.done |= all(context.view.smoky(cells[0]) for _, cells in screen.values())
        return self._gather(context, self.task.start, ()) | screen


class AssaultDrill(Drill):
    """An attack: a rush through a narrow way or in a race, or else an advance in line."""

    def member_orders(self, context: TickContext) -> MemberOrders:
        task, front = self.task, context.front(self.task.site)
        steps = [front.steps.get(each.cell, math.inf) for each in self._members]
        if task.leg.way:
            threshold = min(front.steps.get(cell, 0) for cell in task.leg.way)
            self.urgent = 2 * sum(each < threshold for each in steps) >= len(steps)
            self.done |= self.urgent
            return self._release()
        if self._situation.is_race:
            self.done = True
            return self._release()
        line = max(front.line - _BOUND, _STANDOFF)
        self.urgent = front.in_sight and min(steps) <= _STANDOFF
        is_formed = sum(each <= _STANDOFF + 2 for each in steps) >= _FORMED_SHARE * len(steps)
        self.done |= self.urgent or is_formed
        return self._line_up(context, line)

    def _line_up(self, context: TickContext, line: int) -> MemberOrders:
        """Put those who fight hand to hand `line` steps from the enemy, and the rest behind."""
        steps = context.front(self.task.site).steps
        cells = [each.cell for each in self._members]
        corridor = Corridor(context, cells, 2 * _WIDTH, self._situation.ways, wary=False)
        orders: MemberOrders = {}
        for fights in (True, False):
            rank = [each for each in self._members if each.skills.fights == fights]
            depth = line if fights else line + 1
            goals = {
                cell: float(_PACKING * (steps[cell] - depth))
                for cell in corridor.step_costs
                if steps.get(cell, 0) >= depth
            }
            orders |= corridor.march(rank, goals, "hold")
        return orders


class SupportDrill(AssaultDrill):
    """Support by fire: the platoon keeps just behind the assault, and then shoots at will."""

    def member_orders(self, context: TickContext) -> MemberOrders:
        self.done = True
        assaults = [t for t in context.tasks if t.site is self.task.site and t.verb == "assault"]
        if self.task.leg.way or self._situation.is_race or not assaults:
            return self._release()
        return self._line_up(context, max(context.front(self.task.site).line - _BOUND, _STANDOFF))


class ClearDrill(Drill):
    """An attack on a site until no enemy is in sight of it."""

    _has_seen = False

    def member_orders(self, context: TickContext) -> MemberOrders:
        site, front = self.task.site, context.front(self.task.site)
        is_there = any(front.steps.get(each.cell, math.inf) <= _WIDTH for each in self._members)
        self._has_seen |= front.in_sight
        self.done = self.urgent = not front.in_sight and (
            is_there or (self._has_seen and site is not self._situation.objective)
        )
        return self._release() if front.in_sight else self._release(site.middle)


class SecureDrill(Drill):
    """The holding of a site, which has no end."""

    def member_orders(self, context: TickContext) -> MemberOrders:
        self.done = True
        mission, place = self._situation.mission, context.view.objective.place
        is_own = mission in ("assault", "destroy") or (place is not None and mission != "survive")
        if self.task.site is self._situation.objective and is_own:
            return self._release()  # Each warrior knows how to play the side's objective.
        return self._guard(context, ())


DRILLS: dict[str, type[Drill]] = {
    "move": MoveDrill,
    "breach": BreachDrill,
    "lay smoke": SmokeDrill,
    "assault": AssaultDrill,
    "support by fire": SupportDrill,
    "clear": ClearDrill,
    "secure": SecureDrill,
}
