"""The manual's picture of what `vbattle.Survey` finds in a generated fort."""

import argparse
import math
from collections.abc import Callable, Mapping
from typing import Any

from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.figure import Figure
from matplotlib.patches import Patch

import vbattle

Cell = tuple[int, int]

TERRAINS = {
    **{"plain": "#e4e8d4", "road": "#d9c9a3", "forest": "#6f9e66", "thicket": "#4d7a4b"},
    **{"hill": "#c8b56a", "swamp": "#93b3b0", "rubble": "#b5aea3", "rock": "#3d3d3d"},
    **{"wall": "#8a4fb0", "door": "#1f6fd0", "doorway": "#d9c9a3"},
}
PASSAGES = {"gap": "#d62728", "door": TERRAINS["door"], "wall": TERRAINS["wall"]}
ROUTES = {0: "#111111", 20: "#1f6fd0"}
_CORNERS = [
    (math.sin(k * math.pi / 3) / 3**0.5, math.cos(k * math.pi / 3) / 3**0.5) for k in range(6)
]


def centre(cell: Cell) -> tuple[float, float]:
    """A cell's position in the picture."""
    return cell[0] + cell[1] % 2 / 2, -cell[1] * 3**0.5 / 2


def fill(axes: Axes, colours: Mapping[Cell, Any]) -> None:
    shapes = [[(x + dx, y + dy) for dx, dy in _CORNERS] for x, y in map(centre, colours)]
    axes.add_collection(PolyCollection(shapes, color=list(colours.values()), linewidths=0.2))
    axes.set_aspect("equal")
    axes.set_axis_off()
    axes.autoscale()
    axes.margins(0)


def dots(axes: Axes, cells: list[Cell], colour: str, label: str, size: int = 14) -> None:
    xs, ys = zip(*map(centre, cells), strict=True)
    axes.scatter(xs, ys, s=size, color=colour, label=label)


def add_legend(axes: Axes, title: str, patches: Mapping[str, str] | None = None) -> None:
    handles = [Patch(color=colour, label=name) for name, colour in (patches or {}).items()]
    drawn = axes.get_legend_handles_labels()[0]
    axes.set_title(title, loc="left")
    place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (0, 0)}
    axes.legend(handles=[*handles, *drawn], ncols=5, frameon=False, fontsize=9, **place)


def draw(view: vbattle.UnitView, figure: Figure) -> None:
    """Draw four panels: the terrain, its regions, the threat, and the firing positions."""
    assert view.map is not None
    survey, places = vbattle.Survey(view), view.map.places
    ground = {cell: TERRAINS[name] for cell, name in view.map.cells.items()}
    bare = {
        cell: ground[cell] if view.terrain(cell).blocks_movement else "#f1f1ee" for cell in ground
    }
    (terrain, regions), (threat, firing) = figure.subplots(2, 2)

    fill(terrain, ground)
    dots(terrain, [foe.cell for foe in view.enemies if foe.cell], "#d62728", "garrison")
    shown = ("forest", "hill", "swamp", "rubble", "rock", "wall", "door")
    add_legend(terrain, "The ground", {name: TERRAINS[name] for name in shown})

    tints = [*map(colormaps["Pastel1"], range(8)), *map(colormaps["Set3"], range(12))]
    tinted = {cell: tints[each.id % len(tints)] for each in survey.regions for cell in each.cells}
    ways = [passage for passage in survey.passages if passage.kind != "open"]
    fill(regions, bare | tinted | {cell: PASSAGES[way.kind] for way in ways for cell in way.cells})
    add_legend(regions, "Regions and passages", PASSAGES)

    rates = survey.threats()
    most = max(rates.values())
    fill(threat, bare | {cell: colormaps["OrRd"]((rates[cell] / most) ** 0.5) for cell in rates})
    fill(threat, {cell: colour for cell, colour in bare.items() if colour == ground[cell]})
    start, goal = view.unit.members[0], places["keep"][-1]
    for caution, colour in ROUTES.items():
        route = survey.route(start, goal, caution)
        assert route is not None
        label = f"caution {caution}: {route.ticks} ticks, {route.danger:.0f} HP"
        threat.plot(*zip(*map(centre, route.cells), strict=True), color=colour, label=label)
    add_legend(threat, "Threat, and two routes")

    fill(firing, ground)
    positions = survey.firing_positions("way1")
    dots(firing, places["way1"], "#d62728", "the gate")
    dots(firing, positions[8:], "#777777", "others", size=6)
    dots(firing, positions[:8], "#111111", "best eight", size=30)
    add_legend(firing, "Firing positions on the gate")


class Observer(vbattle.Mind):
    """A mind that passes its first commander's view to a callback, and otherwise waits."""

    def __init__(self, look: Callable[[vbattle.UnitView], None]) -> None:
        self._look = look

    def decide(self, view: vbattle.View) -> str:
        return "wait"

    def command(self, view: vbattle.UnitView) -> None:
        if "start" in view.alerts:
            self._look(view)


def look_at_fort(seed: int, look: Callable[[vbattle.UnitView], None]) -> None:
    """Call `look` with the attacker's first view. Archers wait behind the gate."""
    fort = {"generate": "fort", "seed": seed}
    hexmap = vbattle.load_map(fort)
    gate = hexmap.places["way1"][1]
    by_gate = sorted(hexmap.places["start2"], key=lambda cell: hexmap.distance(cell, gate))
    guards = [{"warrior": "archer", "at": cell} for cell in by_gate[6:22:2]]
    red = {"warriors": ["sapper", "archer"], "reinforcements": {"warriors": ["archer"], "limit": 1}}
    blue = {"warriors": [*guards, {"warrior": "spearman", "count": 8}], "mind": "soldier"}
    tournament = {"map": fort, "stop": {"ticks": 1}, "factions": {"red": red, "blue": blue}}
    vbattle.run(tournament, seed=1, minds={"red": Observer(look)}, strict=True)


def main(argv: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=2, help="of the fort")
    parser.add_argument("--output", default="docs/images/terrain.png")
    options = parser.parse_args(argv)
    figure = Figure(figsize=(12, 8.8), layout="constrained")
    look_at_fort(options.seed, lambda view: draw(view, figure))
    figure.savefig(options.output, dpi=90)


if __name__ == "__main__":
    main()
