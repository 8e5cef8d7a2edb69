"""A test mind that attaches a note to every decision."""

import vbattle


class NoteMind(vbattle.Mind):
    """A mind that attacks when it can, walks to the middle when it cannot, and notes `says`.

    With `fails`, it raises an error at tick 0.
    """

    stateless = True

    def __init__(self, says="Strike first.", fails=False):
        self.says = says
        self.fails = fails

    def decide(self, view):
        if self.fails and view.tick == 0:
            raise ValueError(self.says)
        attack = view.me.warrior.verbs[-1]
        if attack in view.verbs:
            view.note(self.says, {attack: 0.75, "wait": -0.25})
            return attack, view.targets(attack)[0]
        middle = len(view.map.rows[0]) // 2, len(view.map.rows) // 2
        view.note(marks=[{"cells": [middle], "label": self.says[:100], "values": [1]}])
        return "go", middle
