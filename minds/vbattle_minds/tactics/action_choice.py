# build: core
"""Choosing what to do without moving: a blow, a guard, a cure or a reload.

Each is rated in HP per tick, weighted by whose they are.
"""

from vbattle_core.language import Array, inline
from vbattle_minds.tactics.capabilities import effort, expected_damage, stopping_power
from vbattle_minds.tactics.state import Decision, foes_near
from vbattle_minds.tactics.team_cache import expect_damage, kit_of
from vbattle_schemas import codes
from vbattle_world.hexgrid.grid import distance
from vbattle_world.hexgrid.terrain import terrain_at
from vbattle_world.rng import mix
from vbattle_world.setup.warrior_stats import Action
from vbattle_world.views.knowledge import (
    FighterRecord,
    declared_action,
    distance_between,
    has_states_for,
)
from vbattle_world.views.legality import targets

_MOST_WEIGHED = 10  # In a crowd, only so many targets are compared.
_WANTED = 3.0  # How much more it is worth to strike one whom an order or an objective singles out.


def find_action(turn: Decision) -> bool:
    """Whether anything is worth doing. If so, it is left in the turn's `action` and `target`."""
    me, kit, actions = turn.me, turn.kit, turn.me.stats.actions
    turn.rate = 0
    if turn.knowledge.has_map and len(kit.attacks):
        _weigh_attacks(turn, foes_near(turn, me.spot, kit.farthest))
    elif len(kit.attacks):
        _weigh_attacks(turn, targets(turn.knowledge, me, actions[kit.attacks[0]]))
    if turn.cache.peril[me.id] > 0:
        _weigh_guard(turn)
    # Healers who have only each other left would otherwise never finish.
    for verb in kit.aids[: len(kit.aids) if turn.cache.escorts or not kit.nurses else 0]:
        if has_states_for(me, actions[verb]):
            _weigh_aid(turn, actions[verb])
    for verb in kit.preparations:
        if actions[verb].grants & ~me.states and has_states_for(me, actions[verb]):
            _offer(turn, actions[verb], codes.NOBODY, 1e-12)
    if turn.rate > 0 and turn.mind.foresight and turn.target >= 0:
        expect_damage(turn.cache, turn.target, expected_damage(turn.action))
    return turn.rate > 0


def _weigh_guard(turn: Decision) -> None:
    me, guard = turn.me, turn.kit.guard
    if guard is not None and has_states_for(me, guard):
        saved = turn.mind.caution * stopping_power(guard) * min(turn.cache.peril[me.id], me.hp)
        _offer(turn, guard, codes.NOBODY, saved * _worth(turn, me) / effort(turn.kit, guard))


@inline
def _weigh_attacks(turn: Decision, foes: Array[int]) -> None:
    me, knowledge, count = turn.me, turn.knowledge, len(foes)
    for index in range(min(count, _MOST_WEIGHED)):
        pick: int = ((mix(turn.lot, index) >> 32) * count) >> 32 if count > _MOST_WEIGHED else index
        foe = knowledge.fighters[foes[pick]]
        steps = distance_between(knowledge, me, foe)
        worth = _worth(turn, foe) * _jitter(turn, foe)
        if _is_wanted(turn, foe):
            worth *= _WANTED
        for verb in turn.kit.attacks:
            attack = me.stats.actions[verb]
            in_range = attack.near <= steps <= attack.far or not knowledge.has_map
            if in_range and has_states_for(me, attack):
                rate = worth * _gain(turn, attack, foe) / effort(turn.kit, attack)
                _offer(turn, attack, foe.id, rate)


@inline
def _gain(turn: Decision, attack: Action, foe: FighterRecord) -> float:
    """The HP that an attack is expected to be worth."""
    harm = attack.hp_damage + 0.1 * attack.ep_damage + 0.01
    chance = attack.chance * 1e-9
    if not turn.mind.focus:
        return harm * chance
    left: float = foe.hp
    if turn.mind.foresight:
        left = max(left - turn.cache.doom[foe.id], 0.1 * left)
        chance *= _opening(turn, attack, foe) * _surprise(turn, attack, foe)
    if turn.knowledge.has_map:
        chance *= terrain_at(turn.knowledge.terrain, foe.spot).exposure * 1e-9
    if harm >= left:
        return chance * (left + 0.1 * foe.stats.hp * left / foe.hp)
    return chance * (harm + attack.stun * kit_of(turn.cache, foe).pace)


def _opening(turn: Decision, attack: Action, foe: FighterRecord) -> float:
    """How much of an attack is left by what its target has declared."""
    wait = foe.due - turn.knowledge.tick
    if foe.verb == codes.MOVE and wait < attack.ap and attack.far > 1:
        steps = distance(turn.knowledge.grid, turn.me.spot, foe.aim)
        return 1 if attack.near <= steps <= attack.far else 0.05
    if foe.verb < codes.FIRST_ACTION:
        return 1
    doing = foe.stats.actions[foe.verb]
    if doing.kind == codes.DEFENSIVE and wait >= attack.ap:
        return 1.01 - stopping_power(doing)
    if doing.stun and foe.target == turn.me.id and wait < attack.ap:
        return 1.01 - doing.chance * 1e-9
    return 1


def _surprise(turn: Decision, attack: Action, foe: FighterRecord) -> float:
    """Less than 1 if the target will be free in time to block. That costs it time as well."""
    guard, wait = kit_of(turn.cache, foe).guard, foe.due - turn.knowledge.tick
    if guard is None or wait >= attack.ap or (wait == 0 and attack.ap <= guard.ap + 1):
        return 1
    return 1 - 0.4 * stopping_power(guard)


def _weigh_aid(turn: Decision, aid: Action) -> None:
    if aid.aim != codes.AT_ALLY:
        _weigh_aid_to(turn, aid, turn.me, codes.NOBODY)
        return
    friends = targets(turn.knowledge, turn.me, aid)
    for seat in friends:
        _weigh_aid_to(turn, aid, turn.knowledge.fighters[seat], seat)


@inline
def _weigh_aid_to(turn: Decision, aid: Action, friend: FighterRecord, target: int) -> None:
    gain: float = min(aid.heal, friend.stats.hp - friend.hp)
    if aid.modifier_ticks and turn.knowledge.tick > friend.modifier_until and _fights(turn, friend):
        keenness = aid.modifier_hit * 1e-9 * aid.modifier_damage / max(aid.modifier_ap, 1)
        gain += 0.5 * (keenness - 1) * kit_of(turn.cache, friend).pace * aid.modifier_ticks
    if gain > 0.4 * aid.heal:
        gain *= _worth(turn, friend) * _jitter(turn, friend)
        if _is_wanted(turn, friend):
            gain *= _WANTED
        _offer(turn, aid, target, gain / effort(turn.kit, aid))


def _fights(turn: Decision, friend: FighterRecord) -> bool:
    if friend is turn.me:
        return turn.rate > 0
    doing = declared_action(friend)
    return doing is not None and doing.kind == codes.OFFENSIVE


@inline
def _worth(turn: Decision, fighter: FighterRecord) -> float:
    """What one HP of a warrior is worth: the fewer it has and the more it does, the more."""
    if not turn.mind.focus:
        return 1
    hp: float = fighter.hp
    if turn.mind.foresight:
        hp = max(hp - turn.cache.doom[fighter.id], 0.0)
    return kit_of(turn.cache, fighter).menace / (hp + 0.2 * fighter.stats.hp)


@inline
def _jitter(turn: Decision, fighter: FighterRecord) -> float:
    """A factor that is just enough to settle ties."""
    lot: int = mix(turn.lot, fighter.id) & 1023
    return 1 + lot * 1e-9


@inline
def _is_wanted(turn: Decision, other: FighterRecord) -> bool:
    task = turn.view.task
    if task is not None and task.target == other.id:
        return True
    if other.leader:
        objective = turn.knowledge.scenario.sides[other.side].objective
        return objective in (codes.GOAL_ESCORT, codes.GOAL_PROTECT)
    return turn.view.bout.side.goal != codes.NO_CELL and turn.cache.in_place[other.spot]


@inline
def _offer(turn: Decision, action: Action, target: int, rate: float) -> None:
    if rate > turn.rate:
        turn.action, turn.target, turn.rate = action, target, rate
