"""`fencer`: a hand-written duellist that reads what its enemy has declared."""

from typing import Any

from vbattle_minds.footwork import destination, step_away
from vbattle_minds.options import FencerOptions
from vbattle_schemas import codes
from vbattle_world.mind import Mind
from vbattle_world.setup.profile import Action, Profile
from vbattle_world.views.fighter import Fighter
from vbattle_world.views.view import View


def pace(profile: Profile) -> float:
    """The HP that a warrior can take from an enemy per tick, with the rests that it costs."""
    best = 0.0
    for action in profile.actions:
        if action.kind == codes.OFFENSIVE:
            damage = action.hp_damage * _chance(action)
            ticks = action.ap + action.recovery + action.cost * breath(profile)
            best = max(best, damage / ticks)
    return best


def breath(profile: Profile) -> float:
    """The ticks of rest that one EP costs."""
    return profile.actions[codes.REST].ap / profile.recover


def _chance(action: Action) -> float:
    return action.chance / codes.WHOLE


def _stops(defence: Action) -> float:
    """The share of a blow's damage that a defence is expected to stop."""
    return _chance(defence) * (1 - defence.passes / codes.WHOLE)


def _quickest_attack(profile: Profile) -> int:
    ticks = codes.NEVER
    for action in profile.actions:
        if action.kind == codes.OFFENSIVE:
            ticks = min(ticks, action.ap)
    return ticks


def _cheapest_attack(profile: Profile) -> int:
    cost = codes.NEVER
    for action in profile.actions:
        if action.kind == codes.OFFENSIVE:
            cost = min(cost, action.cost)
    return cost


def _is_resting(fighter: Fighter) -> bool:
    """Or must rest next."""
    return fighter.verb == codes.REST or fighter.ep < 0


class Fencer(Mind):
    """Values each action in HP gained per tick, and takes the best."""

    Options = FencerOptions
    stateless = True

    def __init__(self, **options: Any) -> None:
        given = FencerOptions(**options)
        self.caution, self.finish, self.daze = given.caution, given.finish, given.daze
        self.sap, self.thrift = given.sap, given.thrift
        self.patience, self.breather = given.patience, given.breather
        self.reserve, self.shelter = given.reserve, given.shelter
        self._my_pace = self._foe_pace = 0.0  # These two last for one decision.

    def decide(self, view: View) -> Any:
        me, knowledge = view.me, view.knowledge
        foe = view.nearest_enemy()
        if foe is None:
            return view.choose(codes.GO, codes.NOBODY, destination(view))
        threat = foe.action()
        if threat is not None and (threat.kind != codes.OFFENSIVE or foe.aim_seat != me.id):
            threat = None
        if foe.due <= knowledge.tick:  # Under a delay, what it is seen to do may be over.
            threat = None
        if threat is None and self._wants_rest(me, foe):
            return view.choose(codes.REST, codes.NOBODY, codes.NOBODY)
        self._my_pace, self._foe_pace = pace(me.profile), pace(foe.profile)
        danger = 0.0 if threat is None else self._harm(threat, me, self._my_pace)
        best = None
        best_rate = 0.0
        for action in me.profile.actions:
            if action.verb >= codes.FIRST_ACTION and not action.requires & ~me.flags:
                rate = self._rate(view, action, foe, threat, danger)
                if rate > best_rate:
                    best, best_rate = action, rate
        if best is not None:
            early = foe.due - knowledge.tick - best.ap
            if best.kind == codes.DEFENSIVE and early > 0:
                return view.choose_wait(early)
            return view.choose(
                best.verb, foe.id if best.aim == codes.AT_ENEMY else me.id, codes.NOBODY
            )
        if not knowledge.has_map:
            return view.choose(codes.REST, codes.NOBODY, codes.NOBODY)
        # Beside its enemy with nothing to do, it must have only weapons that need room.
        back = step_away(view, foe) if knowledge.distance(me, foe) == 1 else codes.NOBODY
        return view.choose(codes.GO, codes.NOBODY, foe.spot if back == codes.NOBODY else back)

    def _wants_rest(self, me: Fighter, foe: Fighter) -> bool:
        is_safe = self.shelter > 0 and _is_resting(foe) and me.ep < me.profile.ep
        if is_safe and me.ep < self.shelter * _cheapest_attack(me.profile):
            return True
        return me.ep < self.breather * me.profile.ep

    def _rate(
        self, view: View, action: Action, foe: Fighter, threat: Action | None, danger: float
    ) -> float:
        """`danger` is the harm of the `threat`, the attack on its way, if there is one."""
        me = view.me
        warning = foe.due - view.knowledge.tick
        ticks = self._ticks(me, action)
        if self.reserve > 0 and action.cost > me.ep and not _is_resting(foe):
            ticks += self.reserve * me.profile.actions[codes.REST].ap
        if action.kind == codes.DEFENSIVE:
            return self.caution * _stops(action) * danger / (ticks + max(warning - action.ap, 0))
        # A blow that lands first and stuns would cancel this action.
        lasts = 1.0
        if threat is not None and threat.stun and warning < action.ap:
            lasts -= _chance(threat)
        if action.kind == codes.MISC:
            return lasts * self._misc_rate(view, action, foe, ticks)
        if view.knowledge.refusal(me, action.verb, foe.id, codes.NOBODY):
            return 0
        gain = lasts * self._gain(action, foe, warning)
        if threat is not None and action.ap >= warning:  # It leaves no time to defend.
            gain -= self._worth_of_defending(me, self._my_pace, self.caution * danger)
        elif action.stun:
            gain += self.daze * _chance(action) * danger
        # A poor blow still beats standing idle.
        return max(gain, 1e-9 * action.hp_damage) / ticks

    def _gain(self, attack: Action, foe: Fighter, warning: int) -> float:
        """The harm of an attack, less what the enemy's guard or its answer would stop."""
        harm = self._harm(attack, foe, self._foe_pace)
        doing = foe.action()
        if foe.verb == codes.FREE:  # It is choosing now, and cannot see this until it next does.
            warning = _quickest_attack(foe.profile)
        if warning < attack.ap:
            return harm - self.patience * self._worth_of_defending(foe, self._foe_pace, harm)
        if doing is not None and doing.kind == codes.DEFENSIVE:
            return harm * (1 - _stops(doing))
        return harm

    def _worth_of_defending(self, defender: Fighter, its_pace: float, harm: float) -> float:
        """What its best defence saves, less the damage that it could have dealt in that time."""
        best = 0.0
        for action in defender.profile.actions:
            if action.kind == codes.DEFENSIVE and not action.requires & ~defender.flags:
                best = max(best, _stops(action) * harm - its_pace * self._ticks(defender, action))
        return best

    def _misc_rate(self, view: View, action: Action, foe: Fighter, ticks: float) -> float:
        me = view.me
        if action.aim == codes.AT_CELL:
            return 0
        rate = self.caution * min(action.heal, me.profile.hp - me.hp) / ticks
        if action.boost_ticks and me.boost_at(view.knowledge.tick) is None:
            gain = action.boost_hit / codes.WHOLE * (action.boost_damage / codes.WHOLE) - 1
            rate += gain * self._my_pace * action.boost_ticks / ticks
        if action.grants & ~me.flags:
            for attack in me.profile.actions:
                if attack.kind == codes.OFFENSIVE and attack.requires & action.grants & ~me.flags:
                    harm = self._harm(attack, foe, self._foe_pace)
                    rate = max(rate, harm / (ticks + self._ticks(me, attack)))
        return rate

    def _harm(self, attack: Action, victim: Fighter, its_pace: float) -> float:
        """The HP that an attack is expected to be worth."""
        idle_ticks = self.daze * attack.stun + self.sap * attack.ep_damage * breath(victim.profile)
        harm = min(attack.hp_damage, victim.hp) + idle_ticks * its_pace
        if attack.hp_damage >= victim.hp:
            harm += self.finish * victim.profile.hp / 4
        return _chance(attack) * harm

    def _ticks(self, me: Fighter, action: Action) -> float:
        return action.ap + action.recovery + self.thrift * action.cost * breath(me.profile)
