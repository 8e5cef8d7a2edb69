# cython: boundscheck=True, nonecheck=True
"""Terrain analysis for minds."""

import math
from array import array
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from vbattle_schemas import codes
from vbattle_schemas.fields import Cell
from vbattle_world.hexgrid.routes import Routes
from vbattle_world.setup.profile import Action
from vbattle_world.survey.regions import Partition, Passage, Region, partition_of
from vbattle_world.survey.threats import Threats, edge, pace
from vbattle_world.views.fighter import Fighter
from vbattle_world.views.outlook import Outlook

Where = str | Fighter | Cell | Iterable[Fighter | Cell]
"""The name of a place, a cell, a fighter, or several cells or fighters."""


@dataclass(frozen=True)
class Route:
    cells: tuple[Cell, ...]
    """Each step of the way, so without the start."""
    ticks: int
    danger: float
    """The HP that one who walked it alone would expect to lose."""


class Survey:
    """The ground as a view's faction knows it, whenever in the battle it is asked."""

    def __init__(self, view: Outlook, walker: Fighter | None = None) -> None:
        """Ways are those of the `walker`: by default the warrior, or the first of the unit."""
        if not isinstance(view, Outlook):
            raise TypeError(f"a survey is made from a view, not {type(view).__name__}")
        if view.map is None:
            raise ValueError("this battle has no map to survey")
        self._view = view
        self._knowledge = view.knowledge
        self._walker = self._company()[0] if walker is None else walker
        self._threats = Threats(view.knowledge, view.bout.cause.team)
        self._hideouts: tuple[int, ...] = ()
        self._reckoned: tuple[int, int] | None = None

    @property
    def regions(self) -> tuple[Region, ...]:
        return self._partition().regions

    @property
    def passages(self) -> tuple[Passage, ...]:
        """The ways between regions. It is the same object until the terrain changes."""
        return self._partition().passages

    @property
    def chokepoints(self) -> list[Passage]:
        """The narrow passages that stand open."""
        return [passage for passage in self.passages if passage.kind == "gap"]

    def region(self, cell: Fighter | Cell) -> Region | None:
        """The region of a cell, or None in an obstacle or a chokepoint."""
        partition = self._partition()
        label = partition.labels[self._view.spot_of(cell)]
        return partition.regions[label] if label >= 0 else None

    def threat(self, cell: Fighter | Cell) -> float:
        """The HP a tick that a warrior would expect to lose in a cell."""
        return self._reckon().rates[self._view.spot_of(cell)]

    def threats(self) -> dict[Cell, float]:
        """Every cell that is under any threat."""
        threats = self._reckon()
        spots = range(self._knowledge.grid.size)
        return {self._cell(spot): threats.rates[spot] for spot in spots if threats.rates[spot] > 0}

    def suspect(self, where: Where) -> None:
        """From now on, suppose that the enemies who have never been seen are in these cells."""
        self._hideouts = tuple(self._spots(where))
        self._reckoned = None

    def cover(self, near: Fighter | Cell, steps: int = 3) -> list[Cell]:
        """The cells within a walk: least threatened first, then best covered, then nearest."""
        threats, ground = self._reckon(), self._knowledge.ground
        ranked = []
        for spot, walk in self._within(self._view.spot_of(near), steps).items():
            if self._can_stand(spot):
                ranked.append((threats.rates[spot], ground.soil(spot).exposure, walk, spot))
        return [self._cell(each[3]) for each in sorted(ranked)]

    def firing_positions(self, where: Where, shooter: Fighter | None = None) -> list[Cell]:
        """The cells outside a place from which it can be hit, with the best first.

        The best bears on most of the place, for the least threat and exposure. By default the
        shooter is whoever in the unit reaches farthest.
        """
        attack = self._longest_attack(self._company() if shooter is None else [shooter])
        if attack is None:
            return []
        threats, knowledge = self._reckon(), self._knowledge
        ground, targets = knowledge.ground, self._spots(where)
        fire: dict[int, float] = {}
        for target in targets:
            sight, near, far = ground.sight, attack.near, attack.far
            for index in range(knowledge.crowd.find(sight, target, codes.AT_CELL, 0, near, far)):
                spot = knowledge.found[index]
                fire[spot] = fire.get(spot, 0.0) + edge(ground.soil(spot), ground.soil(target))
        for target in targets:
            fire.pop(target, None)
        ranked = []
        for spot, worth in fire.items():
            if self._can_stand(spot):
                risk = 1 + ground.soil(spot).exposure * 1e-9 + threats.rates[spot]
                ranked.append((-worth / risk, spot))
        return [self._cell(each[1]) for each in sorted(ranked)]

    def route(
        self,
        start: Fighter | Cell,
        goal: Fighter | Cell,
        caution: float = 0,
        avoid: Where = (),
        threats: Mapping[Cell, float] | None = None,
    ) -> Route | None:
        """The way with the least of `ticks + caution * danger`, or None if there is no way.

        It ignores warriors, and enters no cell of `avoid`. `threats` replaces the survey's own.
        """
        if not 0 <= caution < math.inf:
            raise ValueError(f"caution is a number from 0 up, not {caution}")
        first, last = self._view.spot_of(start), self._view.spot_of(goal)
        ticks = self._step_ticks(avoid)
        rates = self._reckon().rates if threats is None else self._rates(threats)
        spots = self._cheapest(first, last, self._tolls(ticks, rates, caution))
        if spots is None:
            return None
        return Route(
            tuple([self._cell(spot) for spot in spots]),
            sum([ticks[spot] for spot in spots]),
            math.fsum([ticks[spot] * rates[spot] for spot in spots]),
        )

    def times(self, goal: Fighter | Cell, avoid: Where = ()) -> dict[Cell, int]:
        """The ticks of the quickest route to a goal, from every cell that has one."""
        grid, ticks, last = self._knowledge.grid, self._step_ticks(avoid), self._view.spot_of(goal)
        if not ticks[last]:
            return {}
        # Spot 0 is no cell, so the search never comes to it, and covers all.
        costs = Routes(grid, ticks).field(last, 0).costs
        spots = [spot for spot in range(grid.size) if ticks[spot] and costs[spot] != codes.NEVER]
        return {self._cell(spot): costs[spot] for spot in spots}

    def _step_ticks(self, avoid: Where) -> "array[int]":
        """The ticks to enter each spot, with those of clearing it, or 0 if the walker cannot."""
        ground, profile = self._knowledge.ground, self._walker.profile
        by_terrain = array("i", profile.gait.ticks)
        for terrain in range(len(ground.soils)):
            action = profile.way_through(ground, terrain)
            if action is not None and not by_terrain[terrain]:
                beyond = profile.gait.ticks[ground.soils[terrain].becomes(action.effect)]
                by_terrain[terrain] = action.ap + action.recovery + beyond if beyond else 0
        ticks = array("i", [0]) * ground.grid.size
        for spot in range(ground.grid.size):
            ticks[spot] = by_terrain[ground.terrain[spot]]
        for spot in self._spots(avoid):
            ticks[spot] = 0
        return ticks

    def _tolls(self, ticks: "array[int]", rates: "array[float]", caution: float) -> "array[int]":
        """The cost of entering each spot, in whole numbers as fine as a route's sum can hold."""
        if caution == 0:
            return ticks
        haste, fear = 1 / (1 + caution), caution / (1 + caution)
        total = 0.0
        for spot in range(len(ticks)):
            total += ticks[spot] * (haste + fear * rates[spot])
        tolls = array("i", [0]) * len(ticks)
        for spot in range(len(ticks)):
            if ticks[spot]:
                share = ticks[spot] * (haste + fear * rates[spot]) / total
                tolls[spot] = 1 + int(share * (codes.NEVER // 2))
        return tolls

    def _cheapest(self, spot: int, goal: int, tolls: "array[int]") -> list[int] | None:
        grid = self._knowledge.grid
        costs = Routes(grid, tolls).field(goal, spot).costs
        if spot != goal and (costs[spot] == codes.NEVER or not tolls[goal]):
            return None
        spots = []
        while spot != goal:
            best, straightest = spot, codes.NEVER
            for direction in range(6):
                step = spot + grid.steps[direction]
                cheapest = tolls[step] > 0 and costs[step] == costs[spot] - tolls[step]
                if cheapest and grid.crow_flight(step, goal) < straightest:
                    best, straightest = step, grid.crow_flight(step, goal)
            spot = best
            spots.append(spot)
        return spots

    def _rates(self, threats: Mapping[Cell, float]) -> "array[float]":
        rates = array("d", [0.0]) * self._knowledge.grid.size
        for cell, rate in threats.items():
            if not 0 <= rate <= codes.NEVER:
                raise ValueError(f"the threat at {cell} is {rate}, not from 0 to {codes.NEVER}")
            rates[self._view.spot_of(cell)] = rate
        return rates

    def _within(self, start: int, steps: int) -> dict[int, int]:
        """The steps of the walk to each spot that is near enough."""
        walks, queue = {start: 0}, [start]
        for spot in queue:
            for direction in range(6 if walks[spot] < steps else 0):
                step = spot + self._knowledge.grid.steps[direction]
                if step not in walks and self._can_stand(step):
                    walks[step] = walks[spot] + 1
                    queue.append(step)
        return walks

    def _longest_attack(self, shooters: list[Fighter]) -> Action | None:
        best = None
        for shooter in shooters:
            for attack in shooter.profile.actions:
                if attack.kind != codes.OFFENSIVE:
                    continue
                if best is None or (attack.far, pace(attack)) > (best.far, pace(best)):
                    best = attack
        return best

    def _company(self) -> list[Fighter]:
        """The warrior whose view it is, or those of its unit: the living, if there are any."""
        fighters, actor = self._knowledge.fighters, self._view.id
        if actor < len(fighters):
            return [fighters[actor]]
        roster = [fighters[seat] for seat in self._knowledge.stage.members[actor - len(fighters)]]
        return [fighter for fighter in roster if fighter.seen] or roster

    def _spots(self, where: Any) -> list[int]:
        if isinstance(where, str):
            places = self._view.map.places if self._view.map else {}
            if where not in places:
                raise KeyError(f"the map has no place {where!r}, only {', '.join(places)}")
            return list(self._knowledge.stage.place(where))
        cells = [where] if isinstance(where, Fighter) else list(where)
        if len(cells) == 2 and hasattr(cells[0], "__index__"):
            cells = [cells]
        return sorted({self._view.spot_of(cell) for cell in cells})

    def _partition(self) -> Partition:
        return partition_of(
            self._knowledge.stage, self._knowledge.ground, self._walker.profile.gait
        )

    def _reckon(self) -> Threats:
        moment = (self._view.bout.seed, self._knowledge.tick)
        if moment != self._reckoned:
            self._threats.reckon(self._hideouts)
            self._reckoned = moment
        return self._threats

    def _can_stand(self, spot: int) -> bool:
        return self._walker.profile.gait.ticks[self._knowledge.ground.terrain[spot]] > 0

    def _cell(self, spot: int) -> Cell:
        return self._knowledge.grid.columns[spot], self._knowledge.grid.rows[spot]
