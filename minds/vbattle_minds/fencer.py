"""`fencer`: a hand-written duellist that reads what its enemy has declared."""

from typing import Any

from vbattle_minds.footwork import destination, step_away
from vbattle_minds.options import FencerOptions
from vbattle_schemas import codes
from vbattle_world.fighter import Fighter
from vbattle_world.mind import Mind
from vbattle_world.profile import Action, Profile
from vbattle_world.view import View


def pace(profile: Profile) -> float:
    """The HP that a warrior can take from an enemy per tick, with the rests that it costs."""
    best = 0.0
    for action in profile.actions:
        if action.kind == codes.OFFENSIVE:
            damage = action.hp_damage * (action.chance / codes.WHOLE)
            best = max(best, damage / (action.ap + action.cost * breath(profile)))
    return best


def breath(profile: Profile) -> float:
    """The ticks of rest that one EP costs."""
    return profile.actions[codes.REST].ap / profile.recover


class Fencer(Mind):
    """Values each action in HP gained per tick, and takes the best."""

    Options = FencerOptions
    stateless = True

    def __init__(self, **options: Any) -> None:
        given = FencerOptions(**options)
        self.caution, self.finish, self.daze = given.caution, given.finish, given.daze
        self.sap, self.thrift = given.sap, given.thrift
        self.patience, self.breather = given.patience, given.breather

    def decide(self, view: View) -> Any:
        me, knowledge = view.me, view.knowledge
        foe = knowledge.nearest_enemy(me, view.lot())
        if foe is None:
            return view.choose(codes.GO, codes.NOBODY, destination(view))
        threat = foe.action()
        if threat is not None and (threat.kind != codes.OFFENSIVE or foe.aim_seat != me.id):
            threat = None
        if threat is None and me.ep < self.breather * me.profile.ep:
            return view.choose(codes.REST, codes.NOBODY, codes.NOBODY)
        best = None
        best_rate = 0.0
        for action in me.profile.actions:
            if action.verb >= codes.FIRST_ACTION and not action.requires & ~me.flags:
                rate = self._rate(view, action, foe, threat)
                if rate > best_rate:
                    best, best_rate = action, rate
        if best is not None:
            return view.choose(
                best.verb, foe.id if best.aim == codes.AT_ENEMY else me.id, codes.NOBODY
            )
        if not knowledge.has_map:
            return view.choose(codes.REST, codes.NOBODY, codes.NOBODY)
        # Beside its enemy with nothing to do, it must have only weapons that need room.
        back = step_away(view, foe) if knowledge.distance(me, foe) == 1 else codes.NOBODY
        return view.choose(codes.GO, codes.NOBODY, foe.spot if back == codes.NOBODY else back)

    def _rate(self, view: View, action: Action, foe: Fighter, threat: Action | None) -> float:
        me = view.me
        warning = foe.due - view.knowledge.tick
        ticks = self._ticks(me, action)
        if action.kind == codes.DEFENSIVE:
            if threat is None or action.ap < warning:
                return 0
            blocked = action.chance / codes.WHOLE * (1 - action.passes / codes.WHOLE)
            return self.caution * blocked * self._harm(threat, me) / ticks
        # A blow that lands first and stuns would cancel this action.
        lasts = 1.0
        if threat is not None and threat.stun and warning < action.ap:
            lasts -= threat.chance / codes.WHOLE
        if action.kind == codes.MISC:
            return lasts * self._misc_rate(view, action, foe, ticks)
        if view.knowledge.refusal(me, action.verb, foe.id, codes.NOBODY):
            return 0
        gain = self._harm(action, foe)
        guard = foe.action()
        if guard is not None and guard.kind == codes.DEFENSIVE and warning >= action.ap:
            gain *= 1 - guard.chance / codes.WHOLE * (1 - guard.passes / codes.WHOLE)
        if threat is not None and action.stun and action.ap < warning:
            gain += self.daze * action.chance / codes.WHOLE * self._harm(threat, me)
        if action.ap > warning:
            gain /= 1 + self.patience * (action.ap - warning) / 4
        return lasts * gain / ticks

    def _misc_rate(self, view: View, action: Action, foe: Fighter, ticks: float) -> float:
        me = view.me
        if action.aim == codes.AT_CELL:
            return 0
        rate = self.caution * min(action.heal, me.profile.hp - me.hp) / ticks
        if action.boost_ticks and me.boost_at(view.knowledge.tick) is None:
            gain = action.boost_hit / codes.WHOLE * (action.boost_damage / codes.WHOLE) - 1
            rate += gain * pace(me.profile) * action.boost_ticks / ticks
        if action.grants & ~me.flags:
            for attack in me.profile.actions:
                if attack.kind == codes.OFFENSIVE and attack.requires & action.grants & ~me.flags:
                    rate = max(rate, self._harm(attack, foe) / (ticks + self._ticks(me, attack)))
        return rate

    def _harm(self, attack: Action, victim: Fighter) -> float:
        """The HP that an attack is expected to be worth."""
        idle_ticks = self.daze * attack.stun + self.sap * attack.ep_damage * breath(victim.profile)
        harm = min(attack.hp_damage, victim.hp) + idle_ticks * pace(victim.profile)
        if attack.hp_damage >= victim.hp:
            harm += self.finish * victim.profile.hp / 4
        return attack.chance / codes.WHOLE * harm

    def _ticks(self, me: Fighter, action: Action) -> float:
        return action.ap + self.thrift * action.cost * breath(me.profile)
