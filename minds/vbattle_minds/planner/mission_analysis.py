"""The commander's estimate: what its mission comes to, on this ground and against this enemy."""

import math
from itertools import islice, permutations, product, takewhile

from vbattle_minds.planner.approaches import Approaches, Way
from vbattle_minds.planner.company import Company, Skills, cell_of
from vbattle_minds.planner.distances import StepDistances
from vbattle_minds.planner.options import Mission
from vbattle_minds.planner.situation import Leg, Site, Situation
from vbattle_schemas.fields import Cell
from vbattle_world.views.unit_view import UnitView

AROUND = 7
"""An enemy who is this near to the middle of a site counts as holding it."""
_GROUP = 4  # Enemies this near to each other are one group.
_IN_THE_WAY = 5  # A group this near to a route must be cleared first.
_FRESH = 60  # The age in ticks up to which a ghost is believed.
_ODDS = 3  # How many it sends against each enemy, if it has them.
_MOST_MATCHED = 6  # With more lanes than this, there are too many ways to share them out.
_SLACK = 1.03  # How much worse than the best a sharing may be, by its sum of squared ticks.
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
    """A place to hold must be assaulted if an enemy defends it or starts in it."""
    if view.objective.kind != "hold":
        return _BY_OBJECTIVE[view.objective.kind]
    place = view.objective.place
    for side in view.sides:
        defends = side.objective.kind == "defend" and side.objective.place == place
        if side.hostile and (defends or view.goal in side.zone):
            return "assault"
    return "secure"


def estimate(
    view: UnitView,
    company: Company,
    ground: StepDistances,
    mission: Mission,
    last: Situation | None,
) -> Situation:
    """A company that has chosen ground to stand on keeps to it from its `last` plan."""
    chose_ground = mission == "survive" or (mission == "defend" and view.objective.place is None)
    stand = last.objective.middle if last and chose_ground else None
    return _MissionAnalysis(view, company, ground, mission, stand).situation


class _MissionAnalysis:
    def __init__(
        self,
        view: UnitView,
        company: Company,
        ground: StepDistances,
        mission: Mission,
        stand: Cell | None,
    ) -> None:
        self._view, self._ground, self._mission = view, ground, mission
        self._approaches = Approaches(view, ground, company.members)
        self._caution = _CAUTION.get(mission, 0.0)
        self._middles = {
            platoon: ground.middle([each.cell for each in platoon.members])
            for platoon in company.platoons
        }
        self._here = ground.middle([each.cell for each in company.members])
        self._fighters = [platoon for platoon in self._middles if not platoon.shoots]
        known = view.enemies + [each for each in view.ghosts if view.tick - each.lost_at <= _FRESH]
        self._all_groups = self._groups = self._group([cell_of(each) for each in known])
        self._group_sites: dict[int, Site] = {}
        objective = self._objective(stand)
        self.situation = Situation(mission, objective, [objective])
        self.situation.is_wary = self._caution > 0
        self.situation.reckoned = {each.id for each in known}
        if mission in ("defend", "survive", "secure") and not objective.resists:
            self._lay_out_defence()
        else:
            self._lay_out_advance()
        self._weigh_smoke()

    def _objective(self, stand: Cell | None) -> Site:
        view, ground = self._view, self._ground
        if stand is not None:
            cells = [stand]
        elif self._mission == "survive":
            cells = [self._refuge()]
        elif self._mission == "destroy":
            cells = self._nearest_enemy()
        elif view.objective.place is not None:
            cells = ground.map.places[view.objective.place]
        else:
            cells = self._nearest_enemy() if self._mission != "defend" else [self._here]
        firm = [cell for cell in cells if not ground.is_blocked(cell)] or cells
        site = Site("objective", ground.middle(firm), tuple(firm))
        near = [
            group
            for group in self._groups
            if any(ground.distance(cell, site.middle) <= AROUND for cell in group)
        ]
        self._groups = [group for group in self._groups if group not in near]
        if self._mission in ("assault", "destroy") or (
            near and self._mission in ("secure", "escort")
        ):
            site.resists = len(self._fighters or self._middles)
        return site

    def _nearest_enemy(self) -> list[Cell]:
        """The nearest group of enemies, or else the nearest zone that some came from."""
        zones = [list(side.zone) for side in self._view.sides if side.hostile and side.zone]
        distance = self._ground.distance
        return min(
            self._groups or zones or [[self._here]],
            key=lambda cells: min(distance(self._here, c) for c in cells),
        )

    def _refuge(self) -> Cell:
        """The middle of the region with the narrowest front, of those it can get to first."""
        survey = self._approaches.survey
        ours, theirs = survey.times(self._here), survey.times(self._threat())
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

    def _threat(self) -> Cell:
        """Where the enemy is nearest."""
        times = self._approaches.survey.times(self._here)
        cells = [cell for group in self._all_groups for cell in group]
        if cells:
            return min(cells, key=lambda cell: times.get(cell, math.inf))
        return self._ground.middle(self._nearest_enemy())

    def _group(self, cells: list[Cell]) -> list[list[Cell]]:
        groups = []
        while cells:
            group = [cells.pop()]
            for cell in group:
                near = [each for each in cells if self._ground.distance(cell, each) <= _GROUP]
                group += near
                cells = [each for each in cells if each not in near] if near else cells
            groups.append(sorted(group))
        return groups

    def _lay_out_defence(self) -> None:
        """One platoon holds the objective, and the foot the ways by which the enemy would come."""
        situation, objective = self.situation, self.situation.objective
        guards = min(len(self._fighters), len(self._middles) - 1)
        ways = list(islice(self._approaches.ways_in(self._threat(), objective.middle), guards + 1))
        ways = [way for way in ways if way.ticks <= _LIKELY * ways[0].ticks]
        self._groups = []  # It waits for them.
        is_outflanked = len(ways) > guards or self._can_enemy_breach()
        for way in () if is_outflanked else ways:
            site = situation.add(way.kind, way.inside, way.cells)
            site.way = way.cells
            situation.guarded.append(site)
        has_shooters = len(self._fighters) < len(self._middles)
        for platoon, middle in self._middles.items():
            start = situation.places[platoon] = situation.add("start", middle)
            posts = [] if platoon.shoots else situation.guarded
            for site in posts if posts and has_shooters else [objective, *posts]:
                self._join(start, site, [])

    def _can_enemy_breach(self) -> bool:
        rosters = [side.roster for side in self._view.sides if side.hostile]
        has_sappers = any(Skills.of(each).breaches for roster in rosters for each in roster)
        return has_sappers and any(each.kind == "wall" for each in self._approaches.survey.passages)

    def _lay_out_advance(self) -> None:
        situation, objective = self.situation, self.situation.objective
        goal, distance = objective.middle, self._ground.distance
        farthest = max(self._middles.values(), key=lambda cell: distance(cell, goal))
        ways = (self._ways_in(self._here) or self._ways_in(farthest)) if objective.resists else []
        gaps = self._approaches.ways_in(farthest, goal, only_open=True) if ways else []
        shut = [cell for way in [*ways, *gaps] for cell in way.cells]
        situation.ways = set(shut)
        entries = []
        for index, way in enumerate(ways):
            site = situation.add(way.kind, way.outside)
            site.way = way.cells
            site.lanes = len(list(self._middles)[index :: len(ways)])
            situation.legs[site, objective] = way.leg
            entries.append(site)
        for platoon, middle in self._middles.items():
            is_inside = ways and self._approaches.open_route(middle, objective.middle, 0, shut)
            near = [
                site
                for site in entries
                if self._ground.distance(middle, site.middle) <= _AT_HAND and not is_inside
            ]
            start = situation.places[platoon] = near[0] if near else situation.add("start", middle)
            if near:
                start.lanes = max(start.lanes - 1, 0)
            for site in [objective] if is_inside or not ways else entries:
                self._join(start, site, shut)
        if not self._drop_slow_legs(entries):
            for one, other in permutations(entries, 2):  # Sappers may have to go round.
                self._join(one, other, shut)

    def _drop_slow_legs(self, entries: list[Site]) -> bool:
        """STRIPS knows nothing of time, and platoons whose routes cross get in each other's way.

        So the solver is offered only the legs of the quicker ways to share out the lanes.
        Returns whether there is any in which each platoon can open its own way.
        """
        legs = self.situation.legs
        lanes = [site for site in entries for _ in range(site.lanes)]
        starts = [
            start
            for start in self.situation.places.values()
            if start not in entries and any((start, lane) in legs for lane in lanes)
        ]
        if not len(starts) <= len(lanes) <= _MOST_MATCHED:
            return False
        able = {
            (start, site)
            for platoon, start in self.situation.places.items()
            for site in entries
            if (start, site) in legs
            and platoon.can_pass(legs[site, self.situation.objective].barrier)
        }
        shares = [
            list(zip(starts, order, strict=True)) for order in permutations(lanes, len(starts))
        ]
        shares = [share for share in shares if all(pair in able for pair in share)]
        costs = [sum(legs[pair].ticks ** 2 for pair in share) for share in shares]
        limit = _SLACK * min(costs, default=0)
        kept = {
            pair
            for share, cost in zip(shares, costs, strict=True)
            if cost <= limit
            for pair in share
        }
        for pair in product(starts, entries) if kept else ():
            if pair not in kept:
                legs.pop(pair, None)
        return bool(kept)

    def _weigh_smoke(self) -> None:
        """A platoon that has smoke halts before ground that is under fire, to screen it."""
        situation, threat = self.situation, self._approaches.survey.threat
        smokers = [p for p in self._middles if any(each.skills.smokes for each in p.members)]
        starts = [situation.places[platoon] for platoon in smokers]
        for (start, goal), leg in list(situation.legs.items()):
            is_attack = start.way or goal.way or goal.resists or leg.barrier  # Smoke only slows it.
            if start in starts and leg.danger > _EXPOSED and not is_attack:
                at = next(at for at, cell in enumerate(leg.route) if threat(cell) > 0)
                ticks = leg.ticks * at // len(leg.route)
                del situation.legs[start, goal]
                halt = situation.add("halt", leg.route[at - 1]) if at else start
                if at:
                    situation.legs[start, halt] = Leg(leg.route[:at], ticks)
                situation.legs[halt, goal] = Leg(leg.route[at:], leg.ticks - ticks, exposed=True)

    def _ways_in(self, start: Cell) -> list[Way]:
        """One for each platoon if there are so many, and time to get to them."""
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
        for cell in leg.route[::2] if self._mission != "reconnoitre" and self._groups else ():
            near = self._ground.steps([cell], _IN_THE_WAY)
            for index, group in enumerate(self._groups):
                if any(each in near for each in group) and self._site_of(index) not in passed:
                    return self._site_of(index)
        return None

    def _site_of(self, index: int) -> Site:
        if index not in self._group_sites:
            group = self._groups[index]
            site = self.situation.add("enemy", self._ground.middle(group), tuple(group))
            platoons = self._fighters or list(self._middles)
            each = sum(len(platoon.members) for platoon in platoons) / len(platoons)
            site.resists = min(math.ceil(_ODDS * len(group) / each), len(platoons))
            self._group_sites[index] = site
        return self._group_sites[index]
