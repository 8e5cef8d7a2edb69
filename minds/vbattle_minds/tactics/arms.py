"""Choosing what to do without moving: a blow, a guard, a cure or a reload."""

from vbattle_minds.tactics.chart import Chart
from vbattle_minds.tactics.kit import Kit, expected_damage, stopping_power
from vbattle_minds.tactics.legs import foes_near
from vbattle_schemas import codes
from vbattle_world.dice import mix
from vbattle_world.setup.profile import Action
from vbattle_world.views.fighter import Fighter
from vbattle_world.views.view import View

_MOST_WEIGHED = 10  # In a crowd, only so many targets are compared.
_WANTED = 3.0  # How much more it is worth to strike one whom an order or an objective singles out.


class Arms:
    """Rates each action in HP per tick, weighted by whose they are, and keeps the best."""

    def __init__(self, focus: bool, foresight: bool, caution: float) -> None:
        self._focus, self._foresight, self._caution = focus, foresight, caution
        self.action: Action | None = None
        self.seat = codes.NOBODY
        self._rate = 0.0

    def catch_up(self, chart: Chart) -> None:
        """On each new tick, read what has been declared, if that is of any use."""
        if self._foresight or self._caution > 0:
            chart.tally(self._foresight)

    def choose(self, view: View, chart: Chart, kit: Kit) -> bool:
        """Whether anything is worth doing. If so, it is left in `action` and `seat`."""
        me = view.me
        self._rate = 0
        count = self._find_foes(view, kit)
        if count:
            self._weigh_attacks(view, chart, kit, count)
        if chart.peril[me.id] > 0:
            self._weigh_guard(view, chart, kit)
        # Healers who have only each other left would otherwise never finish.
        if kit.aids and (chart.escorts or not kit.nurses):
            for aid in kit.aids:
                if not aid.requires & ~me.flags:
                    self._weigh_aid(view, chart, kit, aid)
        if kit.preparations:
            self._weigh_preparations(me, kit)
        if self._rate > 0 and self._foresight and self.action is not None and self.seat >= 0:
            chart.expect(self.seat, expected_damage(self.action))
        return self._rate > 0

    def reason(self, view: View) -> str:
        """Why it chose what it did."""
        assert self.action is not None
        if self.action.kind == codes.DEFENSIVE:
            return "a blow is about to land"
        if self.seat == codes.NOBODY:
            return "getting ready"
        other = view.knowledge.fighters[self.seat]
        if self.action.kind == codes.MISC:
            return f"{other.name} gains most by it"
        return f"{other.name} is {'the best target' if self._focus else 'in reach'}"

    def _find_foes(self, view: View, kit: Kit) -> int:
        """List in the knowledge's `found` those that it may reach, and count them."""
        if view.knowledge.has_map:
            return foes_near(view, view.me.spot, kit.farthest)
        return view.knowledge.targets(view.me, kit.attacks[0]) if kit.attacks else 0

    def _weigh_guard(self, view: View, chart: Chart, kit: Kit) -> None:
        me, guard = view.me, kit.guard
        if guard is not None and not guard.requires & ~me.flags:
            saved = self._caution * stopping_power(guard) * min(chart.peril[me.id], me.hp)
            self._offer(guard, codes.NOBODY, saved * self._worth(chart, me) / kit.effort(guard))

    def _weigh_preparations(self, me: Fighter, kit: Kit) -> None:
        for preparation in kit.preparations:
            if preparation.grants & ~me.flags and not preparation.requires & ~me.flags:
                self._offer(preparation, codes.NOBODY, 1e-12)

    def _weigh_attacks(self, view: View, chart: Chart, kit: Kit, count: int) -> None:
        me, knowledge = view.me, view.knowledge
        lot = view.lot()
        for index in range(min(count, _MOST_WEIGHED)):
            pick = index
            if count > _MOST_WEIGHED:
                pick = ((mix(lot, index) >> 32) * count) >> 32
            foe = knowledge.fighters[knowledge.found[pick]]
            distance = knowledge.distance(me, foe)
            worth = self._worth(chart, foe) * (1 + (mix(lot, foe.id) & 1023) * 1e-9)
            if self._is_wanted(view, chart, foe):
                worth *= _WANTED
            for attack in kit.attacks:
                in_range = attack.near <= distance <= attack.far or not knowledge.has_map
                if in_range and not attack.requires & ~me.flags:
                    gain = self._gain(view, chart, attack, foe)
                    self._offer(attack, foe.id, worth * gain / kit.effort(attack))

    def _gain(self, view: View, chart: Chart, attack: Action, foe: Fighter) -> float:
        """The HP that an attack is expected to be worth."""
        knowledge = view.knowledge
        harm = attack.hp_damage + 0.1 * attack.ep_damage + 0.01
        chance = attack.chance * 1e-9
        if not self._focus:
            return harm * chance
        left = 1.0 * foe.hp
        if self._foresight:
            left = max(left - chart.doom[foe.id], 0.1 * left)
            chance *= self._opening(view, attack, foe) * self._surprise(view, chart, attack, foe)
        if knowledge.has_map:
            chance *= knowledge.ground.soils[knowledge.ground.terrain[foe.spot]].exposure * 1e-9
        if harm >= left:
            return chance * (left + 0.1 * foe.profile.hp * left / foe.hp)
        return chance * (harm + attack.stun * chart.kit(foe).pace)

    def _opening(self, view: View, attack: Action, foe: Fighter) -> float:
        """How much of an attack is left by what its target has declared."""
        knowledge = view.knowledge
        wait = foe.due - knowledge.tick
        if foe.verb == codes.MOVE and wait < attack.ap and attack.far > 1:
            distance = knowledge.grid.distance(view.me.spot, foe.aim_spot)
            return 1 if attack.near <= distance <= attack.far else 0.05
        if foe.verb < codes.FIRST_ACTION:
            return 1
        doing = foe.profile.actions[foe.verb]
        if doing.kind == codes.DEFENSIVE and wait >= attack.ap:
            return 1.01 - stopping_power(doing)
        if doing.stun and foe.aim_seat == view.id and wait < attack.ap:
            return 1.01 - doing.chance * 1e-9
        return 1

    def _surprise(self, view: View, chart: Chart, attack: Action, foe: Fighter) -> float:
        """Less than 1 if the target will be free in time to block. That costs it time as well."""
        guard = chart.kit(foe).guard
        wait = foe.due - view.knowledge.tick
        if guard is None or wait >= attack.ap or (wait == 0 and attack.ap <= guard.ap + 1):
            return 1
        return 1 - 0.4 * stopping_power(guard)

    def _weigh_aid(self, view: View, chart: Chart, kit: Kit, aid: Action) -> None:
        me, knowledge = view.me, view.knowledge
        at_ally = aid.aim == codes.AT_ALLY
        for index in range(knowledge.targets(me, aid) if at_ally else 1):
            friend = knowledge.fighters[knowledge.found[index]] if at_ally else me
            gain = 1.0 * min(aid.heal, friend.profile.hp - friend.hp)
            if aid.boost_ticks and knowledge.tick > friend.boost_until and self._fights(friend, me):
                keenness = aid.boost_hit * 1e-9 * aid.boost_damage / max(aid.boost_ap, 1)
                gain += 0.5 * (keenness - 1) * chart.kit(friend).pace * aid.boost_ticks
            if gain > 0.4 * aid.heal:
                gain *= self._worth(chart, friend) * (
                    1 + (mix(view.lot(), friend.id) & 1023) * 1e-9
                )
                if self._is_wanted(view, chart, friend):
                    gain *= _WANTED
                self._offer(aid, friend.id if at_ally else codes.NOBODY, gain / kit.effort(aid))

    def _fights(self, friend: Fighter, me: Fighter) -> bool:
        if friend is me:
            return self._rate > 0
        doing = friend.action()
        return doing is not None and doing.kind == codes.OFFENSIVE

    def _worth(self, chart: Chart, fighter: Fighter) -> float:
        """What one HP of a warrior is worth: the fewer it has and the more it does, the more."""
        if not self._focus:
            return 1
        hp = max(fighter.hp - chart.doom[fighter.id], 0.0) if self._foresight else 1.0 * fighter.hp
        return chart.kit(fighter).menace / (hp + 0.2 * fighter.profile.hp)

    def _is_wanted(self, view: View, chart: Chart, other: Fighter) -> bool:
        if view.task is not None and view.task.seat == other.id:
            return True
        if other.leader:
            objective = view.knowledge.stage.causes[other.side].objective
            return objective in (codes.GOAL_ESCORT, codes.GOAL_PROTECT)
        return view.bout.cause.goal != codes.NOBODY and chart.in_place[other.spot] != 0

    def _offer(self, action: Action, seat: int, rate: float) -> None:
        if rate > self._rate:
            self.action, self.seat, self._rate = action, seat, rate
