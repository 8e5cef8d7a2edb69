"""Small battles on typed maps, and a record of what a tactical mind did in them."""

from dataclasses import dataclass

import vbattle
from vbattle_minds.tactics.warrior_minds import Veteran

IDLE = {"use": "script", "actions": [["wait", 1000]]}


def plain(width=15, height=9, **patches):
    """An open field. `patches` puts a terrain on some cells, as in `forest=[(3, 4)]`."""
    marks = {"forest": "T", "fire": "!", "wall": "#", "door": "+", "rock": "@", "water": "~"}
    cells = {cell: marks[name] for name, patch in patches.items() for cell in patch}
    rows = ["".join(cells.get((x, y), ".") for x in range(width)) for y in range(height)]
    return {"grid": rows}


def at(warrior, cell, **more):
    return {"warrior": warrior, "at": list(cell), **more}


@dataclass
class Decision:
    """One order that a warrior was given, with when and where."""

    tick: int
    actor: int
    cell: tuple | None
    verb: str
    target: object


class RecordingVeteran(Veteran):
    """A veteran that keeps its decisions, and as a commander gives some orders at the start."""

    def __init__(self, orders=None, **options):
        super().__init__(**options)
        self.orders = orders
        self.decisions = []

    def decide(self, view):
        order = super().decide(view)
        target = order.cells[0] if order.cells else order.target
        self.decisions.append(Decision(view.tick, view.id, view.me.cell, order.verb, target))
        return order

    def command(self, view):
        return self.orders if "start" in view.alerts else None

    def path(self, actor=0):
        return [decision.cell for decision in self.decisions if decision.actor == actor]

    def targets(self, *verbs):
        return [decision.target for decision in self.decisions if decision.verb in verbs]


def fight(hexmap, red, blue, orders=None, enemy=IDLE, side=None, **tournament):
    """Play one battle. Returns red's RecordingVeteran, and whether red won."""
    mind = RecordingVeteran(orders)
    faction = {"warriors": red, **(side or {})}
    if orders:  # A faction with reinforcements and no commander is commanded by its own mind.
        faction["reinforcements"] = {"warriors": ["swordsman"], "limit": 1}
    factions = {"red": faction, "blue": {"warriors": blue, "mind": enemy}}
    source = {"map": hexmap, "stop": {"ticks": 300}, "factions": factions, **tournament}
    results = vbattle.run(source, seed=1, minds={"red": mind}, strict=True)
    return mind, results.standing("red")["wins"] == 1
