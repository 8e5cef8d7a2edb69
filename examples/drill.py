"""A commander that notes its plans, so that the after-action review can show them.

vbattle run company --battles 2 --set factions.red.commander=examples/drill.py
vbattle report
"""

import vbattle
from vbattle import Order


class Drill(vbattle.Mind):
    """A commander that forms a line and then attacks, and plans again when a unit is broken."""

    stateless = True

    def command(self, view):
        if view.unit.name != view.faction:  # A lower unit passes its orders down.
            return Order(view.task.verb, cells=view.task.cells) if "orders" in view.alerts else None
        plan = view.scratch.get("plan")
        orders = follow_plan(view, plan) if plan else make_plan(view, "the battle begins")
        return [*orders, Order("wait", ticks=10)]


def make_plan(view, cause):
    """Plan for the units that are not broken, and return the first orders."""
    units = [unit for unit in view.unit.units if not is_broken(unit)]
    plan = view.scratch["plan"] = {"made": view.tick, "cause": cause, "phases": []}
    if len(units) < 2:
        view.note(plan=plan)  # With no phases, it is a fall-back.
        return [Order("attack")]
    middle = len(view.map.rows[0]) // 2, len(view.map.rows) // 2
    line = {unit.id: halfway(unit.cell, middle) for unit in units}
    moves = [{"unit": id, "verb": "move", "place": "the line", "cells": [line[id]]} for id in line]
    attacks = [{"unit": id, "verb": "attack", "route": [line[id], middle]} for id in line]
    plan["phases"] = [
        {"name": "close up", "signal": "at once", "tasks": moves},
        {"name": "assault", "signal": "all are on the line", "tasks": attacks},
    ]
    return start_phase(view, plan, plan["phases"][0])


def start_phase(view, plan, phase):
    """Note that the phase has started, and return the orders for its tasks."""
    phase["started"] = view.tick
    view.note(plan=plan)
    return [Order(t["verb"], cells=t.get("cells"), to=t["unit"]) for t in phase["tasks"]]


def follow_plan(view, plan):
    """Note each task that is done or has failed, and return the orders that are now due."""
    started = [phase for phase in plan["phases"] if "started" in phase]
    units = {unit.id: unit for unit in view.unit.units}
    tasks = started[-1]["tasks"] if started else []
    for task in tasks:
        unit = units[task["unit"]]
        if is_broken(unit):
            task.update(outcome="failed", ended=view.tick)
            view.note(plan=plan)
            return make_plan(view, f"{unit.name} has lost half its warriors")
        if "outcome" not in task and "cells" in task and is_near(unit.cell, task["cells"][0]):
            task.update(outcome="done", ended=view.tick)
            view.note(plan=plan)
    if len(started) < len(plan["phases"]) and all("outcome" in task for task in tasks):
        return start_phase(view, plan, plan["phases"][len(started)])
    return []


def is_broken(unit):
    """Whether the unit has lost half its warriors."""
    return len(unit.losses) >= len(unit.members)


def is_near(one, other):
    return abs(one[0] - other[0]) <= 2 and abs(one[1] - other[1]) <= 2


def halfway(one, other):
    return (one[0] + other[0]) // 2, (one[1] + other[1]) // 2
