"""The mind that learning_speed.py evolves.

Many threads load this file at once, so it imports no neighbouring file.
"""

import time
from statistics import fmean

import vbattle

RANGES = {
    "fear": "0..25",
    "parry_within": "0..12",
    "guard_within": "0..12",
    "bash_after": "0..16",
    "swing_after": "0..16",
    "rest_below": "0..60",
    "jab_above": "0..60",
}


class Pilot(vbattle.Mind):
    """A rule-based mind whose thresholds are evolved. Each starts in the middle of its range."""

    stateless = True

    def __init__(self, latency: float = 0, pace: float = 0, **thresholds: float) -> None:
        """It sleeps `latency` seconds a decision, and holds a battle to `pace` ticks a second."""
        self.latency, self.pace = latency, pace
        middles = {name: fmean(map(float, ends.split(".."))) for name, ends in RANGES.items()}
        self.thresholds = middles | thresholds

    def begin(self, bout: vbattle.Bout) -> None:
        bout.scratch["began"] = time.monotonic()

    def decide(self, view: vbattle.View) -> str:
        if self.pace:
            due = view.bout.scratch["began"] + view.tick / self.pace
            time.sleep(max(due - time.monotonic(), 0))
        if self.latency:
            time.sleep(self.latency)
        return self._choose(view)

    def _choose(self, view: vbattle.View) -> str:
        limit, me, foe = self.thresholds, view.me, view.enemies[0]
        busy = foe.due - view.tick if foe.doing else 0
        blow = foe.warrior.actions.get(foe.doing or "")
        if blow and blow.kind == "offensive" and blow.damage.hp > limit["fear"]:
            if busy <= limit["parry_within"]:
                return "parry"
            if busy <= limit["guard_within"]:
                return "guard"
            if busy >= limit["bash_after"]:
                return "bash"
        elif me.ep < limit["rest_below"]:
            return "rest"
        if busy >= limit["swing_after"]:
            return "swing"
        return "jab" if me.ep > limit["jab_above"] else "wait"
