"""A commander that tells of the plans that it is given, at their ticks, and only attacks."""

import json

import vbattle


class Herald(vbattle.Mind):
    stateless = True

    def __init__(self, script="[]"):
        self.script = json.loads(script)

    def command(self, view):
        if view.unit.name == view.faction:
            for tick, plan in self.script:
                if tick == view.tick:
                    view.note(plan=plan)
        return [vbattle.Order("attack"), vbattle.Order("wait", ticks=1)]
