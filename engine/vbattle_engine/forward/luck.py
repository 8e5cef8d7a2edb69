"""How far the damage of a recorded battle has strayed from what was to be expected."""

from array import array

from vbattle_engine.state import State
from vbattle_schemas import codes

_KIND, _ACTOR, _TARGET, _VERB, _CHANCE, _HP_DAMAGE = 1, 2, 3, 4, 9, 13  # Columns of an event.


class Luck:
    def __init__(self, state: State) -> None:
        self._state = state
        self._first = 0
        self._verbs = array("i", [0]) * state.seats  # What each was doing at the event in hand.

    def start(self) -> None:
        """Count from now, which takes the battle's events."""
        self._state.log.on = True
        self._first = self._state.log.count
        for body in self._state.bodies:
            self._verbs[body.id] = body.verb

    def of(self, team: int) -> float:
        """The HP that a team has dealt beyond the odds since the start, less its enemies'."""
        log = self._state.log
        luck = 0.0
        for event in range(self._first, log.count):
            kind, actor = log.cell(event, _KIND), log.cell(event, _ACTOR)
            if kind == codes.DECLARE:
                self._verbs[actor] = log.cell(event, _VERB)
            elif kind in (codes.COMPLETE, codes.CANCEL):
                self._verbs[actor] = codes.FREE
            elif kind == codes.ATTACK and log.cell(event, _CHANCE) > 0:
                surplus = log.cell(event, _HP_DAMAGE) - self._expected(event)
                luck += surplus if self._state.bodies[actor].team == team else -surplus
        return luck

    def _expected(self, event: int) -> float:
        """Modifiers of damage and of blocking are left out, so their gain counts as luck."""
        log, bodies = self._state.log, self._state.bodies
        attack = bodies[log.cell(event, _ACTOR)].profile.actions[log.cell(event, _VERB)]
        target = bodies[log.cell(event, _TARGET)]
        damage = attack.hp_damage * (log.cell(event, _CHANCE) / codes.WHOLE)
        defence = target.profile.actions[max(self._verbs[target.id], codes.WAIT)]
        if defence.kind == codes.DEFENSIVE:
            damage *= 1 - defence.chance / codes.WHOLE * (1 - defence.passes / codes.WHOLE)
        return damage
