"""How squads carry out their platoon's task. A drill gives each warrior its post, turn by turn."""

import math
from collections.abc import Iterable

from vbattle_minds.planner.company import SquadMember
from vbattle_minds.planner.corridor import Corridor, Posts
from vbattle_minds.planner.matrix import PlatoonTask
from vbattle_minds.planner.situation import Site, Situation
from vbattle_minds.planner.tick_context import TickContext
from vbattle_schemas.fields import Cell

_MOST = 0.8  # The share of a platoon that must be there for it to have arrived.
_WIDTH = 4  # How far a platoon may stray to either side of its route.
_EARLY = 4  # How many steps too early it sets out, to arrive with those who have farther to go.
_HEAD_START = 10  # The ticks by which sappers set out first.
_ROOM = 3  # How far from a barrier the rest keep until the sappers have got to it.
_PACKING = 4  # The cost of each step between a warrior's place and the middle of its site.
_SHYNESS = 8  # How many such steps it would give to wait out of harm's way.
_HARM = 0.1  # The threat, in HP a tick, that counts in full.
_BOUND = 1  # How far a line advances at a time.
_STANDOFF = 2  # How near to the enemy it gets before everyone goes in.
_FORMED = 0.6  # The share of a platoon that must then be in or just behind the line.
_AHEAD = 2  # How far anyone on the march may get in front of the rest.
_BOWL = 2  # How far from a way its guards stand, so that several can strike whoever comes through.
_SCREEN = 2  # How far from a platoon its smoke is laid.


class Drill:
    """A task under way. It goes on after it is done, until the platoon is given another."""

    def __init__(self, task: PlatoonTask, situation: Situation, phase: list[PlatoonTask]) -> None:
        self.task, self._situation = task, situation
        crowd = sum(len(each.platoon.members) for each in phase if each.site is task.site)
        # How far they all stretch from the middle of the site when they have closed up.
        self._radius = 2 + math.ceil(math.sqrt(crowd))
        self.done = self._looked = False
        self.urgent = False  # The next phase cannot wait for the other platoons.

    def posts(self, picture: TickContext) -> Posts:
        raise NotImplementedError

    @property
    def _members(self) -> list[SquadMember]:
        return self.task.platoon.members

    def _corridor(self, picture: TickContext, spine: Iterable[Cell], shut: set[Cell]) -> Corridor:
        cells = [*spine, *[each.cell for each in self._members]]
        return Corridor(picture, cells, _WIDTH, shut, self._situation.is_wary)

    def _gather(self, picture: TickContext, site: Site, route: tuple[Cell, ...]) -> Posts:
        """Close up on a site. Beside a way in, keep out of its fire and let sappers through."""
        ground, shut = picture.ground, self._shut(site)
        corridor = self._corridor(picture, [*route, site.middle], shut)
        hands = self._sappers(picture, site)
        is_manned = any(ground.distance(each.cell, site.middle) <= 2 for each in hands)
        room = 0 if not hands else 1 if is_manned else _ROOM
        shyness = _SHYNESS if site.way else 0
        costs = {
            cell: steps + shyness * min(picture.threats.get(cell, 0) / _HARM, 1)
            for cell, steps in ground.steps([site.middle], self._radius, shut).items()
        }
        goals = {cell: _PACKING * cost for cell, cost in costs.items() if cost >= room}
        if site.way and not hands and not self._has_looked(picture, site):
            hands = [min(self._members, key=lambda each: ground.distance(each.cell, site.middle))]
        rest = [each for each in self._members if each not in hands]
        return corridor.march(hands, {site.middle: 0}) | corridor.march(rest, goals)

    def _has_looked(self, picture: TickContext, site: Site) -> bool:
        """Under fog, a platoon that keeps out of a way's fire cannot see whether it is open."""
        way = site.way[0]
        near = [each for each in self._members if picture.ground.distance(each.cell, way) <= _ROOM]
        self._looked |= any(picture.view.in_sight(each.cell, way) for each in near)
        return self._looked

    def _stand(self, picture: TickContext, route: tuple[Cell, ...]) -> Posts:
        """Make a bowl round the inner end of a way, or else a ring with shooters in the middle."""
        site, ground = self.task.site, picture.ground
        area = ground.steps([site.middle], self._radius, site.way)
        steps = ground.steps(site.way or [site.middle], self._radius)
        corridor = self._corridor(picture, [*route, *area], set())
        ranks: dict[int, list[SquadMember]] = {}
        for member in self._members:
            reach = member.skills.reach if member.skills.fights else 3
            depth = _BOWL + reach - 1 if site.way else _BOWL * member.skills.fights
            ranks.setdefault(depth, []).append(member)
        posts: Posts = {}
        for depth, rank in ranks.items():
            goals = {c: float(_PACKING * abs(steps[c] - depth)) for c in area if c in steps}
            posts |= corridor.place(rank, goals)
        return posts

    def _shut(self, site: Site) -> set[Cell]:
        return (self._situation.ways - set(self.task.leg.way)) | set(site.way)

    def _sappers(self, picture: TickContext, site: Site) -> list[SquadMember]:
        is_barred = any(picture.ground.is_barrier(cell) for cell in site.way)
        return [each for each in self._members if is_barred and each.skills.breaches]

    def _screen(self, picture: TickContext) -> Posts:
        """Lay smoke towards the nearest enemy who can see the platoon, if any can."""
        view, ground = picture.view, picture.ground
        layers = [each for each in self._members if each.skills.smokes]
        middle = ground.middle([each.cell for each in self._members])
        watchers = [cell for cell in picture.enemies if view.in_sight(middle, cell)]
        if not (layers and watchers):
            return {}
        watcher = min(watchers, key=lambda cell: ground.distance(cell, middle))
        cell = min(ground.steps([middle], _SCREEN), key=lambda each: ground.distance(each, watcher))
        layer = min(layers, key=lambda each: ground.distance(each.cell, cell))
        return {layer: ("smoke", (cell,))}

    def _let_loose(self, *cells: Cell) -> Posts:
        return dict.fromkeys(self._members, ("attack", cells))


class MoveDrill(Drill):
    _set_out: int | None = None

    def posts(self, picture: TickContext) -> Posts:
        task, situation = self.task, self._situation
        near = picture.ground.steps([task.site.middle], self._radius, self._shut(task.site))
        members = self._members
        self.done |= sum(each.cell in near for each in members) >= _MOST * len(members)
        if task.site in situation.guarded:
            return self._stand(picture, task.leg.route)
        if task.site.way:
            return self._steal_up(picture)
        posts = self._gather(picture, task.site, task.leg.route)
        if not situation.guarded and situation.mission != "reconnoitre":
            posts |= self._rein_in(picture)
        return posts | (self._screen(picture) if task.screened and not self.done else {})

    def _steal_up(self, picture: TickContext) -> Posts:
        """Platoons time their starts so as to arrive together, and none waits in another's path."""
        task, tick, to_go = self.task, picture.view.tick, picture.to_go
        if self._set_out is None:
            if max(to_go.values()) > to_go[task] + _EARLY:
                return {}
            self._set_out = tick
        posts = self._gather(picture, task.site, task.leg.route)
        if tick < self._set_out + _HEAD_START and (sappers := self._sappers(picture, task.site)):
            return {each: posts[each] for each in sappers}
        return posts

    def _rein_in(self, picture: TickContext) -> Posts:
        front = picture.front(self.task.site)
        lead = {each: front.line - front.steps.get(each.cell, front.line) for each in self._members}
        return {member: ("hold", ()) for member, steps in lead.items() if steps > _AHEAD}


class Breach(Drill):
    """Those who have the tools start on a cell each, while the rest close up behind them."""

    def posts(self, picture: TickContext) -> Posts:
        task, ground = self.task, picture.ground
        work: Posts = {}
        barriers = [each for each in task.leg.way if ground.is_barrier(each)]
        for cell in barriers:
            is_door = picture.view.terrain(cell).opens_to is not None
            hands = [
                each
                for each in self._members
                if each not in work and (each.skills.breaches or (is_door and each.skills.opens))
            ]
            if hands:
                hand = min(hands, key=lambda each: ground.distance(each.cell, cell))
                rest = [each for each in barriers if each != cell]
                work[hand] = ("breach", (*self._way_to(picture, hand, cell), cell, *rest))
        self.done = not work
        return self._gather(picture, task.start, ()) | work

    def _way_to(self, picture: TickContext, hand: SquadMember, cell: Cell) -> tuple[Cell, ...]:
        if picture.ground.distance(hand.cell, cell) <= 2:
            return ()
        corridor = self._corridor(picture, self.task.leg.route, self._shut(self.task.start))
        return corridor.paths([hand], dict.fromkeys(picture.ground.around(cell), 0.0))[hand][2:]


class LaySmoke(Drill):
    def posts(self, picture: TickContext) -> Posts:
        screen = self._screen(picture)
        self.done |= all(picture.view.smoky(cells[0]) for _, cells in screen.values())
        return self._gather(picture, self.task.start, ()) | screen


class Assault(Drill):
    """Through a narrow way it rushes. In the open it advances in line, so as to strike as one."""

    def posts(self, picture: TickContext) -> Posts:
        task, front = self.task, picture.front(self.task.site)
        steps = [front.steps.get(each.cell, math.inf) for each in self._members]
        if task.leg.way:
            threshold = min(front.steps.get(cell, 0) for cell in task.leg.way)
            self.urgent = 2 * sum(each < threshold for each in steps) >= len(steps)
            self.done |= self.urgent
            return self._let_loose()
        line = max(front.line - _BOUND, _STANDOFF)
        self.urgent = front.in_sight and min(steps) <= _STANDOFF
        is_formed = sum(each <= _STANDOFF + 2 for each in steps) >= _FORMED * len(steps)
        self.done |= self.urgent or is_formed
        return self._line_up(picture, line)

    def _line_up(self, picture: TickContext, line: int) -> Posts:
        """Those who fight hand to hand stand this far from the enemy, and the rest behind them."""
        steps = picture.front(self.task.site).steps
        cells = [each.cell for each in self._members]
        corridor = Corridor(picture, cells, 2 * _WIDTH, self._situation.ways, wary=False)
        posts: Posts = {}
        for fights in (True, False):
            rank = [each for each in self._members if each.skills.fights == fights]
            depth = line if fights else line + 1
            goals = {
                cell: float(_PACKING * (steps[cell] - depth))
                for cell in corridor.tolls
                if steps.get(cell, 0) >= depth
            }
            posts |= corridor.march(rank, goals, "hold")
        return posts


class SupportByFire(Assault):
    """It keeps just behind the assault, and shoots at will once that has gone in."""

    def posts(self, picture: TickContext) -> Posts:
        self.done = True
        assaults = [t for t in picture.tasks if t.site is self.task.site and t.verb == "assault"]
        if self.task.leg.way or not assaults:
            return self._let_loose()
        return self._line_up(picture, max(picture.front(self.task.site).line - _BOUND, _STANDOFF))


class Clear(Drill):
    _has_seen = False

    def posts(self, picture: TickContext) -> Posts:
        site, front = self.task.site, picture.front(self.task.site)
        is_there = any(front.steps.get(each.cell, math.inf) <= _WIDTH for each in self._members)
        self._has_seen |= front.in_sight
        self.done = self.urgent = not front.in_sight and (
            is_there or (self._has_seen and site is not self._situation.objective)
        )
        return self._let_loose() if front.in_sight else self._let_loose(site.middle)


class Secure(Drill):
    def posts(self, picture: TickContext) -> Posts:
        self.done = True
        mission, place = self._situation.mission, picture.view.objective.place
        is_own = mission in ("assault", "destroy") or (place is not None and mission != "survive")
        if self.task.site is self._situation.objective and is_own:
            return self._let_loose()  # Each warrior knows how to play the side's objective.
        return self._stand(picture, ())


DRILLS: dict[str, type[Drill]] = {
    "move": MoveDrill,
    "breach": Breach,
    "lay smoke": LaySmoke,
    "assault": Assault,
    "support by fire": SupportByFire,
    "clear": Clear,
    "secure": Secure,
}
