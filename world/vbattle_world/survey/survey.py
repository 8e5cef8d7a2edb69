"""The survey: the terrain analysis that minds call."""

import math
from collections.abc import Iterable, Mapping
from typing import Any

from vbattle_schemas import codes
from vbattle_schemas.fields import Cell
from vbattle_world.survey.results import Passage, Region, Route
from vbattle_world.survey.surveyor import Surveyor
from vbattle_world.views.base_view import BaseView
from vbattle_world.views.fighter import Fighter

Where = str | Fighter | Cell | Iterable[Fighter | Cell]
"""The name of a place, a cell, a fighter, or several cells or fighters."""


class Survey:
    """An analysis of the terrain as a view's faction knows it, which follows the battle.

    Its methods raise KeyError for a cell or a place that the map does not have.
    """

    def __init__(self, view: BaseView, walker: Fighter | None = None) -> None:
        """Survey for a `walker`: by default the view's warrior, or the first of its unit.

        Raises ValueError if the battle has no map.
        """
        if not isinstance(view, BaseView):
            raise TypeError(f"a survey is made from a view, not {type(view).__name__}")
        if view.map is None:
            raise ValueError("this battle has no map to survey")
        self._view = view
        self._surveyor = Surveyor(view, self._own_warriors()[0] if walker is None else walker)

    @property
    def regions(self) -> tuple[Region, ...]:
        return self._surveyor.region_map().regions

    @property
    def passages(self) -> tuple[Passage, ...]:
        """The ways between regions. It is the same object until the terrain changes."""
        return self._surveyor.region_map().passages

    @property
    def chokepoints(self) -> list[Passage]:
        """The narrow passages that stand open."""
        return [passage for passage in self.passages if passage.kind == "gap"]

    def region(self, cell: Fighter | Cell) -> Region | None:
        """The region of a cell, or None in an obstacle or a chokepoint."""
        return self._surveyor.region(cell)

    def threat(self, cell: Fighter | Cell) -> float:
        """The HP a tick that a warrior would expect to lose in a cell."""
        return self._surveyor.threat(cell)

    def threats(self) -> dict[Cell, float]:
        """The threat in each cell that has any."""
        return self._surveyor.threats()

    def suspect(self, where: Where) -> None:
        """From now on, suppose that the enemies who have never been seen are in these cells."""
        self._surveyor.suspect(self._spots(where))

    def cover(self, near: Fighter | Cell, steps: int = 3) -> list[Cell]:
        """The cells within some steps: least threatened first, then best covered, then nearest."""
        return self._surveyor.cover(near, min(max(steps, 0), codes.NEVER))

    def firing_positions(self, where: Where, shooter: Fighter | None = None) -> list[Cell]:
        """The cells outside a place from which it can be hit, with the best first.

        The best bears on most of the place, for the least threat and exposure. By default the
        shooter is whoever in the unit reaches farthest.
        """
        shooters = self._own_warriors() if shooter is None else [shooter]
        return self._surveyor.firing_positions(self._spots(where), shooters)

    def route(
        self,
        start: Fighter | Cell,
        goal: Fighter | Cell,
        caution: float = 0,
        avoid: Where = (),
        threats: Mapping[Cell, float] | None = None,
    ) -> Route | None:
        """The route with the least `ticks + caution * danger`, or None if there is none.

        It ignores warriors, and enters no cell of `avoid`. `threats` replaces the survey's own.
        """
        if not 0 <= caution < math.inf:
            raise ValueError(f"caution is a number from 0 up, not {caution}")
        return self._surveyor.route(start, goal, caution, self._spots(avoid), threats)

    def times(self, goal: Fighter | Cell, avoid: Where = ()) -> dict[Cell, int]:
        """The ticks of the quickest route to a goal, from every cell that has one."""
        return self._surveyor.times(goal, self._spots(avoid))

    def _own_warriors(self) -> list[Fighter]:
        """The warrior whose view it is, or those of its unit: the living, if there are any."""
        knowledge, actor = self._view.knowledge, self._view.id
        if actor < len(knowledge.fighters):
            return [knowledge.fighters[actor]]
        roster = [knowledge.fighters[seat] for seat in knowledge.compiled.members(actor)]
        return [fighter for fighter in roster if fighter.seen] or roster

    def _spots(self, where: Any) -> list[int]:
        if isinstance(where, str):
            places = self._view.map.places if self._view.map else {}
            if where not in places:
                raise KeyError(f"the map has no place {where!r}, only {', '.join(places)}")
            return list(self._view.knowledge.map.place(where))
        cells = [where] if isinstance(where, Fighter) else list(where)
        if len(cells) == 2 and hasattr(cells[0], "__index__"):
            cells = [cells]
        return self._surveyor.spots(cells)
