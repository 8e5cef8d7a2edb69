"""The battle reduced to what a plan needs: a few sites, the legs between them, and a goal."""

from dataclasses import dataclass, field
from typing import Literal

from vbattle_minds.planner.company import Platoon
from vbattle_schemas.fields import Cell

Cells = tuple[Cell, ...]


@dataclass(eq=False)
class Site:
    """A place that a plan can name: the objective, a start, a way in, a halt or an enemy group."""

    name: str
    middle: Cell
    cells: Cells = ()
    resistance: int = 0
    """How many platoons it takes to clear, or 0 if no enemy is thought to be there."""
    way: Cells = ()
    """The cells of the narrow way that the site lies beside, if any."""
    lanes: int = 0
    """How many more platoons may assault through that way. Without a way, any number may."""


@dataclass(eq=False)
class Leg:
    """The route from one site to another."""

    route: Cells
    ticks: int
    barrier: Literal["wall", "door"] | None = None
    way: Cells = ()
    """Its narrow part, which is what has to be opened if there is a barrier."""
    danger: float = 0
    exposed: bool = False
    """Whether it is to be crossed under smoke."""


@dataclass
class Situation:
    """The graph of sites and legs that one plan is made on."""

    mission: str
    objective: Site
    sites: list[Site] = field(default_factory=list)
    legs: dict[tuple[Site, Site], Leg] = field(default_factory=dict)
    places: dict[Platoon, Site] = field(default_factory=dict)
    """Where each platoon is."""
    ways: set[Cell] = field(default_factory=set)
    """The cells of the narrow ways into the objective, which a platoon enters only when told."""
    known_enemies: set[int] = field(default_factory=set)
    """The ids of the enemies that the plan takes into account."""
    is_wary: bool = False
    """Whether a march goes out of its way to keep from under fire."""
    is_race: bool = False
    """Whether an enemy is out to hold the same place, so that there is no time to keep a line."""
    guarded: list[Site] = field(default_factory=list)
    """The sites that must be secured besides the objective."""

    def add(self, kind: str, middle: Cell, cells: Cells = (), way: Cells = ()) -> Site:
        """Add a site. Its name has a number, not its cell, so that like problems read the same."""
        number = 1 + sum(site.name.startswith(kind) for site in self.sites)
        self.sites.append(Site(f"{kind}-{number}", middle, cells or (middle,), way=way))
        return self.sites[-1]
