"""Mission analysis: the sites and legs that a mission comes to, on this map against this enemy."""

import math
from itertools import compress, islice, permutations, product, takewhile

from vbattle_minds.planner.approaches import Approaches, WayIn
from vbattle_minds.planner.company import Company, Skills, cell_of
from vbattle_minds.planner.options import Mission
from vbattle_minds.planner.situation import Leg, Site, Situation
from vbattle_minds.planner.terrain_queries import TerrainQueries
from vbattle_schemas.fields import Cell
from vbattle_world.views.unit_view import UnitView

SITE_RADIUS = 7
"""An enemy who is this near to the middle of a site counts as holding it."""
_GROUP_GAP = 4  # Enemies this near to each other are one group.
_IN_THE_WAY = 5  # A group this near to a route must be cleared first.
_MAX_GHOST_AGE = 60  # The age in ticks up to which a ghost is believed.
_ODDS = 3  # How many warriors are sent against each enemy, if there are enough.
_MAX_MATCHED = 6  # With more lanes than this, there are too many matchings to try.
_SLACK = 1.03  # How much worse than the best a matching may be, by its sum of squared ticks.
_LIKELY = 1.3  # How much longer than the quickest a way may take the enemy, and still be guarded.
_EXPOSED = 15  # The HP that a leg must be expected to cost each warrior for it to need smoke.
_AT_HAND = 5  # A platoon this near to a way in is formed up there.
_CAUTION = {"reconnoitre": 5.0, "escort": 1.0, "assault": 0.3}  # Ticks given to save one HP.
_BY_OBJECTIVE: dict[str, Mission] = {
    "kill": "destroy",
    "reach": "reconnoitre",
    "defend": "defend",
    "escort": "escort",
    "protect": "survive",
    "survive": "survive",
}


def infer_mission(view: UnitView) -> Mission:
    """The mission that follows from the side's objective.

    A place to hold must be assaulted if an enemy defends it or starts in it.
    """
    if view.objective.kind != "hold":
        return _BY_OBJECTIVE[view.objective.kind]
    place = view.objective.place
    for side in view.sides:
        defends = side.objective.kind == "defend" and side.objective.place == place
        if side.hostile and (defends or view.goal in side.zone):
            return "assault"
    return "secure"


def _has_rival(view: UnitView) -> bool:
    """Whether the side and an enemy would each win by holding the same place."""
    objectives = [view.objective, *[side.objective for side in view.sides if side.hostile]]
    wants = [each.kind == "hold" and each.place == view.objective.place for each in objectives]
    return wants[0] and any(wants[1:])


class MissionAnalysis:
    """One analysis of a mission, which leaves the result to plan for in `situation`.

    A company that chose its own ground to defend in the `last` situation keeps to that ground.
    """

    def __init__(
        self,
        view: UnitView,
        company: Company,
        terrain: TerrainQueries,
        mission: Mission,
        last: Situation | None,
    ) -> None:
        self._view, self._terrain, self._mission = view, terrain, mission
        self._approaches = Approaches(view, terrain, company.members)
        self._caution = _CAUTION.get(mission, 0.0)
        self._middles = {
            platoon: terrain.middle([each.cell for each in platoon.members])
            for platoon in company.platoons
        }
        self._here = terrain.middle([each.cell for each in company.members])
        self._assaulters = [platoon for platoon in self._middles if not platoon.shoots]
        ghosts = [each for each in view.ghosts if view.tick - each.lost_at <= _MAX_GHOST_AGE]
        known = view.enemies + ghosts
        self._all_groups = self._groups = self._group_cells([cell_of(each) for each in known])
        self._group_sites: dict[int, Site] = {}
        objective = self._objective(last)
        self.situation = Situation(mission, objective, [objective])
        self.situation.is_wary = self._caution > 0
        self.situation.is_race = mission == "secure" and _has_rival(view)
        self.situation.known_enemies = {each.id for each in known}
        if mission in ("defend", "survive", "secure") and not objective.resistance:
            self._lay_out_defence()
        else:
            self._lay_out_advance()
        self._add_smoke_halts()

    def _objective(self, last: Situation | None) -> Site:
        view, terrain = self._view, self._terrain
        has_no_place = self._mission == "defend" and view.objective.place is None
        if last and (has_no_place or self._mission == "survive"):
            cells = [last.objective.middle]
        elif self._mission == "survive":
            cells = [self._refuge()]
        elif self._mission == "destroy":
            cells = self._nearest_enemy()
        elif view.objective.place is not None:
            cells = terrain.map.places[view.objective.place]
        else:
            cells = self._nearest_enemy() if self._mission != "defend" else [self._here]
        passable = [cell for cell in cells if not terrain.is_blocked(cell)] or cells
        site = Site("objective", terrain.middle(passable), tuple(passable))
        near = [
            group
            for group in self._groups
            if any(terrain.distance(cell, site.middle) <= SITE_RADIUS for cell in group)
        ]
        self._groups = [group for group in self._groups if group not in near]
        is_contested = near and self._mission in ("secure", "escort")
        if is_contested or self._mission in ("assault", "destroy"):
            site.resistance = len(self._assaulters or self._middles)
        return site

    def _nearest_enemy(self) -> list[Cell]:
        """The nearest group of enemies, or else the nearest zone that some came from."""
        zones = [list(side.zone) for side in self._view.sides if side.hostile and side.zone]
        distance = self._terrain.distance
        return min(
            self._groups or zones or [[self._here]],
            key=lambda cells: min(distance(self._here, c) for c in cells),
        )

    def _refuge(self) -> Cell:
        """The middle of the region with the narrowest front, of those that it can reach first."""
        survey = self._approaches.survey
        ours, theirs = survey.times(self._here), survey.times(self._enemy_cell())
        fronts = [0] * len(survey.regions)
        for passage in survey.passages:
            for region in passage.regions:
                fronts[region] += 1 + len(passage.cells)
        room = 2 * sum(len(platoon.members) for platoon in self._middles)
        choices = [
            (fronts[region.id], -theirs.get(region.middle, math.inf), region.middle)
            for region in survey.regions
            if len(region.cells) >= room
            and ours.get(region.middle, math.inf) < theirs.get(region.middle, math.inf)
        ]
        return min(choices)[2] if choices else self._here

    def _enemy_cell(self) -> Cell:
        """The cell of the enemy that is the fewest ticks away, or else where enemies started."""
        times = self._approaches.survey.times(self._here)
        cells = [cell for group in self._all_groups for cell in group]
        if cells:
            return min(cells, key=lambda cell: times.get(cell, math.inf))
        return self._terrain.middle(self._nearest_enemy())

    def _group_cells(self, cells: list[Cell]) -> list[list[Cell]]:
        groups = []
        while cells:
            group = [cells.pop()]
            for cell in group:
                near = [each for each in cells if self._terrain.distance(cell, each) <= _GROUP_GAP]
                group += near
                cells = [each for each in cells if each not in near] if near else cells
            groups.append(sorted(group))
        return groups

    def _lay_out_defence(self) -> None:
        """Lead one platoon to the objective, and the foot to the enemy's likely ways in."""
        situation, objective = self.situation, self.situation.objective
        guards = min(len(self._assaulters), len(self._middles) - 1)
        found = self._approaches.ways_in(self._enemy_cell(), objective.middle)
        ways = list(islice(found, guards + 1))
        ways = [way for way in ways if way.ticks <= _LIKELY * ways[0].ticks]
        self._groups = []  # The company waits for the enemy to come.
        is_outflanked = len(ways) > guards or self._can_enemy_breach()
        if not is_outflanked:
            for way in ways:
                situation.guarded.append(situation.add(way.kind, way.inside, way.cells, way.cells))
        has_shooters = len(self._assaulters) < len(self._middles)
        for platoon, middle in self._middles.items():
            start = situation.places[platoon] = situation.add("start", middle)
            sites = [] if platoon.shoots else situation.guarded
            for site in sites if sites and has_shooters else [objective, *sites]:
                self._join(start, site, [])

    def _can_enemy_breach(self) -> bool:
        rosters = [side.roster for side in self._view.sides if side.hostile]
        has_sappers = any(Skills.of(each).breaches for roster in rosters for each in roster)
        return has_sappers and any(each.kind == "wall" for each in self._approaches.survey.passages)

    def _lay_out_advance(self) -> None:
        """Lead each platoon to the objective, through a way in if the enemy holds it."""
        situation, objective = self.situation, self.situation.objective
        goal, distance = objective.middle, self._terrain.distance
        farthest = max(self._middles.values(), key=lambda cell: distance(cell, goal))
        ways: list[WayIn] = []
        if objective.resistance:
            ways = self._ways_in(self._here) or self._ways_in(farthest)
        gaps = self._approaches.ways_in(farthest, goal, only_open=True) if ways else []
        shut = [cell for way in [*ways, *gaps] for cell in way.cells]
        situation.ways = set(shut)
        entries = []
        for index, way in enumerate(ways):
            site = situation.add(way.kind, way.outside, way=way.cells)
            site.lanes = len(list(self._middles)[index :: len(ways)])
            situation.legs[site, objective] = way.leg
            entries.append(site)
        for platoon, middle in self._middles.items():
            is_inside = ways and self._approaches.open_route(middle, objective.middle, 0, shut)
            near = [site for site in entries if distance(middle, site.middle) <= _AT_HAND]
            near = [] if is_inside else near
            start = situation.places[platoon] = near[0] if near else situation.add("start", middle)
            if near:
                start.lanes = max(start.lanes - 1, 0)
            for site in [objective] if is_inside or not ways else entries:
                self._join(start, site, shut)
        if not self._drop_slow_legs(entries):
            for one, other in permutations(entries, 2):  # Sappers may have to go round.
                self._join(one, other, shut)

    def _drop_slow_legs(self, entries: list[Site]) -> bool:
        """Keep only the legs of the quicker matchings of platoons to lanes.

        STRIPS knows nothing of time, and platoons whose routes cross get in each other's way.
        Returns whether there is a matching in which each platoon can open its own way.
        """
        legs = self.situation.legs
        lanes = [site for site in entries for _ in range(site.lanes)]
        starts = [
            start
            for start in self.situation.places.values()
            if start not in entries and any((start, lane) in legs for lane in lanes)
        ]
        if not len(starts) <= len(lanes) <= _MAX_MATCHED:
            return False
        able = {
            (start, site)
            for platoon, start in self.situation.places.items()
            for site in entries
            if (start, site) in legs
            and platoon.can_pass(legs[site, self.situation.objective].barrier)
        }
        matchings = [
            list(zip(starts, order, strict=True)) for order in permutations(lanes, len(starts))
        ]
        matchings = [matching for matching in matchings if all(pair in able for pair in matching)]
        costs = [sum(legs[pair].ticks ** 2 for pair in matching) for matching in matchings]
        limit = _SLACK * min(costs, default=0)
        quick = compress(matchings, [cost <= limit for cost in costs])
        kept = {pair for matching in quick for pair in matching}
        if kept:
            for pair in set(product(starts, entries)) - kept:
                legs.pop(pair, None)
        return bool(kept)

    def _add_smoke_halts(self) -> None:
        """Have a platoon that has smoke halt before ground that is under fire, to screen it."""
        situation, threat = self.situation, self._approaches.survey.threat
        smokers = [p for p in self._middles if any(each.skills.smokes for each in p.members)]
        starts = [situation.places[platoon] for platoon in smokers]
        for (start, goal), leg in list(situation.legs.items()):
            # Smoke only slows an attack.
            is_attack = start.way or goal.way or goal.resistance or leg.barrier
            if start in starts and leg.danger > _EXPOSED and not is_attack:
                at = next(at for at, cell in enumerate(leg.route) if threat(cell) > 0)
                ticks = leg.ticks * at // len(leg.route)
                del situation.legs[start, goal]
                halt = situation.add("halt", leg.route[at - 1]) if at else start
                if at:
                    situation.legs[start, halt] = Leg(leg.route[:at], ticks)
                situation.legs[halt, goal] = Leg(leg.route[at:], leg.ticks - ticks, exposed=True)

    def _ways_in(self, start: Cell) -> list[WayIn]:
        """A way in for each platoon, if there are so many and there is time to get to them."""
        view, goal = self._view, self.situation.objective.middle
        ends = [side.objective.ticks for side in view.sides if side.objective.kind == "defend"]
        left = min([view.last_tick, *[end for end in ends if end is not None]]) - view.tick
        ways = self._approaches.ways_in(start, goal)
        first = list(islice(ways, 1))
        timely = takewhile(lambda way: way.ticks < left / 2, ways)
        return first + list(islice(timely, len(self._middles) - 1))

    def _join(self, start: Site, goal: Site, avoid: list[Cell]) -> None:
        """Add the leg between two sites, or the legs by way of the enemies who block it."""
        passed: list[Site] = []
        while start is not goal:
            leg = self._approaches.leg(start.middle, goal.middle, self._caution, avoid)
            if leg is None:
                return
            stop = self._blocker(leg, passed) or goal
            if stop is not goal:
                leg = self._approaches.leg(start.middle, stop.middle, 0, avoid) or leg
            self.situation.legs[start, stop] = leg
            passed.append(stop)
            start = stop

    def _blocker(self, leg: Leg, passed: list[Site]) -> Site | None:
        """The first group of enemies that a leg comes near. Scouts do not stop to fight."""
        if self._mission == "reconnoitre" or not self._groups:
            return None
        for cell in leg.route[::2]:
            near = self._terrain.steps([cell], _IN_THE_WAY)
            for index, group in enumerate(self._groups):
                if any(each in near for each in group) and self._site_of(index) not in passed:
                    return self._site_of(index)
        return None

    def _site_of(self, index: int) -> Site:
        if index not in self._group_sites:
            group = self._groups[index]
            site = self.situation.add("enemy", self._terrain.middle(group), tuple(group))
            platoons = self._assaulters or list(self._middles)
            mean_size = sum(len(platoon.members) for platoon in platoons) / len(platoons)
            site.resistance = min(math.ceil(_ODDS * len(group) / mean_size), len(platoons))
            self._group_sites[index] = site
        return self._group_sites[index]
