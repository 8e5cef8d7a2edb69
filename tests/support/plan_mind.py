"""A test commander that notes scripted plans."""

import json

import vbattle


class PlanMind(vbattle.Mind):
    """A commander that always attacks. `script` is JSON: pairs of a tick and the plan to note."""

    stateless = True

    def __init__(self, script="[]"):
        self.script = json.loads(script)

    def command(self, view):
        if view.unit.name == view.faction:
            for tick, plan in self.script:
                if tick == view.tick:
                    view.note(plan=plan)
        return [vbattle.Order("attack"), vbattle.Order("wait", ticks=1)]
