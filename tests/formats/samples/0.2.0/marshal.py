"""A user's commander, which tells of a plan."""

import vbattle


class Marshal(vbattle.Mind):
    stateless = True

    def command(self, view):
        cells = list(view.map.places["flag"])
        task = {"unit": "van", "verb": "take", "place": "the flag", "cells": cells}
        phase = {"name": "rush", "signal": "at once", "started": view.tick, "tasks": [task]}
        van = [warrior.id for warrior in view.unit.members]
        view.note(plan={"made": view.tick, "phases": [phase], "groups": {"van": van}})
        return vbattle.Order("attack", cells=cells[:1])
