"""A small assault, and a planner that records what it does."""

import vbattle
from vbattle_minds.planner.planner import Planner

# Two ways into a yard: a gap in the north, and a wall in the south.
YARD = """\
. . . . . . . . . . @ . . . . . . . . .
 . . . . . . . . . . @ . . . . . . . . .
. . . . . . . . . . . . . . . . . . . .
 . . . . . . . . . . @ . . . . . . . . .
. . . . . . . . . . @ . . . . . . . . .
 1 1 . . . . . . . . @ . . . . . . . . .
1 1 . . . . . . . . @ . . . . . . 2 2 .
 1 1 . . . . . . . . @ . . . . . . F 2 .
1 1 . . . . . . . . @ . . . . . . 2 2 .
 1 1 . . . . . . . . @ . . . . . . . . .
. . . . . . . . . . @ . . . . . . . . .
 . . . . . . . . . . @ . . . . . . . . .
. . . . . . . . . . # . . . . . . . . .
 . . . . . . . . . . @ . . . . . . . . .
. . . . . . . . . . @ . . . . . . . . .
"""
GAP, WALL = (10, 2), (10, 12)
FOOT = ["sapper", {"warrior": "swordsman", "count": 3}]
RAID = {
    "seed": 1,
    "map": {"grid": YARD},
    "fog": True,
    "factions": {
        "red": {
            "mind": "soldier",
            "objective": {"kind": "hold", "place": "flag", "ticks": 60},
            "units": [{"name": "Left (1)", "warriors": FOOT}, {"name": "right", "warriors": FOOT}],
        },
        "blue": {
            "mind": "soldier",
            "objective": {"kind": "defend", "place": "flag", "ticks": 900},
            "warriors": [{"warrior": "swordsman", "count": 3}],
        },
    },
}


class Recorded(Planner):
    """A planner that keeps its plans, its orders, and where its warriors were on each tick."""

    def begin(self, bout):
        Recorded.orders, Recorded.cells, Recorded.arrivals = [], {}, {}

    def command(self, view):
        for each in view.unit.members:
            Recorded.arrivals.setdefault(each.id, view.tick)
        for unit in view.unit.units:
            Recorded.cells[unit.id, view.tick] = [each.cell for each in unit.members]
        orders = super().command(view)
        Recorded.orders += orders or []
        return orders

    def end(self, bout):
        Recorded.plans = list({n.plan.made: n.plan for n in bout.notes if n.plan}.values())


def play(folder, source=RAID, changes=(), **options):
    commander = {"use": f"{__name__}:Recorded", **options}
    settings = {"factions.red.commander": commander, "replays": "all", **dict(changes)}
    return vbattle.run(source, set=settings, battles=1, db=folder / "results.db", strict=True)
