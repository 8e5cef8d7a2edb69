"""A user's mind, which leaves one of everything that a run can store."""

import vbattle


class Keeper(vbattle.Mind):
    def __init__(self, breath=0):
        self.breath = breath
        self.fought = 0
        self.memory["runs"] = self.memory.get("runs", 0) + 1

    def decide(self, view):
        if view.tick == 0:
            return "dance"  # A fault.
        route = view.route(view.goal) if view.map else None
        marks = [{"shape": "path", "cells": route}] if route else []
        view.note("en garde, Zoë", values={"ep": view.me.ep}, marks=marks)
        if view.me.ep < self.breath:
            return "rest"
        aimed = [order for order in view.choices if order.verb not in ("wait", "rest", "move")]
        if aimed and (view.enemy or view.dice.random() < 0.5):
            return aimed[(self.fought + self.memory["runs"] + view.dice.below(2)) % len(aimed)]
        return "go", view.goal

    def command(self, view):
        recruits = [vbattle.Order("recruit", warrior.name) for warrior in view.recruits[:1]]
        return [*recruits, vbattle.Order("move", view.goal)] if "start" in view.alerts else None

    def feedback(self, view, event):
        if event.kind == "attack" and event.actor == view.id:
            self.memory["last blow"] = [event.verb, event.outcome, event.chance]

    def end(self, bout):
        self.fought += 1
        self.memory["王"] = {"result": bout.result, "big": 2**53 + 1, "nothing": None, "yes": True}

    def save(self):
        return {"fought": self.fought}

    def load(self, parameters):
        self.fought = parameters["fought"]
