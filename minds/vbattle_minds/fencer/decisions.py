# build: core
"""How a fencer decides: it values each action in HP gained per tick, and takes the best."""

from typing import cast

from vbattle_core.language import Array, Record, inline, on_stack
from vbattle_minds.basic_moves import destination, step_away
from vbattle_minds.fencer.styles import Style
from vbattle_schemas import codes
from vbattle_world.policy import Policy, choose, choose_wait
from vbattle_world.setup.warrior_stats import Action
from vbattle_world.views.knowledge import (
    FighterRecord,
    declared_action,
    distance_between,
    has_states_for,
    modifier_at,
)
from vbattle_world.views.legality import nearest_enemy, refusal
from vbattle_world.views.records import ViewRecord


class FencerState(Record):
    """A fencer's options, which FencerOptions describes, and its styles."""

    caution: float
    finish: float
    daze: float
    sap: float
    patience: float
    breather: float
    reserve: float
    shelter: float
    styles: Array[Style]


class Exchange(Record):
    """The two who face each other in one decision."""

    fencer: FencerState
    view: ViewRecord
    me: FighterRecord
    foe: FighterRecord
    my_style: Style
    foe_style: Style
    warning: int  # The ticks until the foe's action is due.
    threat: Action | None  # The attack that is on its way,
    danger: float  # and its harm.


def fence(policy: Policy, view: ViewRecord) -> bool:
    foe = nearest_enemy(view)
    if foe is None:
        return choose(view, codes.GO, codes.NOBODY, destination(view))
    exchange = on_stack(Exchange)
    _read_exchange(exchange, cast(FencerState, policy.state), view, foe)
    if exchange.threat is None and _wants_rest(exchange):
        return choose(view, codes.REST, codes.NOBODY, codes.NO_CELL)
    best = _best_action(exchange)
    if best is not None:
        if best.kind == codes.DEFENSIVE and exchange.warning > best.ap:
            return choose_wait(view, exchange.warning - best.ap)
        return choose(
            view, best.verb, foe.id if best.aim == codes.AT_ENEMY else view.id, codes.NO_CELL
        )
    if not view.knowledge.has_map:
        return choose(view, codes.REST, codes.NOBODY, codes.NO_CELL)
    # Beside its enemy with nothing to do, it must have only weapons that need room.
    is_beside = distance_between(view.knowledge, view.me, foe) == 1
    back = step_away(view, foe) if is_beside else codes.NO_CELL
    return choose(view, codes.GO, codes.NOBODY, foe.spot if back == codes.NO_CELL else back)


@inline
def _read_exchange(
    exchange: Exchange, fencer: FencerState, view: ViewRecord, foe: FighterRecord
) -> None:
    exchange.fencer, exchange.view, exchange.me, exchange.foe = fencer, view, view.me, foe
    exchange.my_style = fencer.styles[view.me.stats.profile]
    exchange.foe_style = fencer.styles[foe.stats.profile]
    exchange.warning = foe.due - view.knowledge.tick
    exchange.threat, exchange.danger = None, 0.0
    doing = declared_action(foe)
    # Under a delay, what it is seen to do may be over.
    if (
        doing is not None
        and doing.kind == codes.OFFENSIVE
        and foe.target == view.id
        and exchange.warning > 0
    ):
        exchange.threat = doing
        exchange.danger = _harm(fencer, doing, exchange.foe_style, view.me, exchange.my_style)


def _wants_rest(exchange: Exchange) -> bool:
    fencer, me = exchange.fencer, exchange.me
    is_safe = fencer.shelter > 0 and _is_resting(exchange.foe) and me.ep < me.stats.ep
    if is_safe and me.ep < fencer.shelter * exchange.my_style.cheapest_attack:
        return True
    return me.ep < fencer.breather * me.stats.ep


def _is_resting(fighter: FighterRecord) -> bool:
    """Or must rest next."""
    return fighter.verb == codes.REST or fighter.ep < 0


@inline
def _best_action(exchange: Exchange) -> Action | None:
    best: Action | None = None
    best_rate = 0.0
    for action in exchange.me.stats.actions[codes.FIRST_ACTION :]:
        if has_states_for(exchange.me, action):
            rate = _rate(exchange, action)
            if rate > best_rate:
                best, best_rate = action, rate
    return best


@inline
def _rate(exchange: Exchange, action: Action) -> float:
    fencer, me, threat, danger = exchange.fencer, exchange.me, exchange.threat, exchange.danger
    worth, warning = exchange.my_style.actions[action.verb], exchange.warning
    ticks = worth.ticks
    if fencer.reserve > 0 and action.cost > me.ep and not _is_resting(exchange.foe):
        ticks += fencer.reserve * me.stats.actions[codes.REST].ap
    if action.kind == codes.DEFENSIVE:
        return fencer.caution * worth.stops * danger / (ticks + max(warning - action.ap, 0))
    # A blow that lands first and stuns would cancel this action.
    lasts = 1.0
    if threat is not None and threat.stun and warning < action.ap:
        lasts -= exchange.foe_style.actions[threat.verb].chance
    if action.kind == codes.MISC:
        return lasts * _misc_rate(exchange, action, ticks)
    if refusal(exchange.view.knowledge, me, action, exchange.foe.id, codes.NO_CELL):
        return 0
    gain = lasts * _gain(exchange, action)
    if threat is not None and action.ap >= warning:  # It leaves no time to defend.
        gain -= _worth_of_defending(me, exchange.my_style, fencer.caution * danger)
    elif action.stun:
        gain += fencer.daze * worth.chance * danger
    # A poor blow still beats standing idle.
    return max(gain, 1e-9 * action.hp_damage) / ticks


@inline
def _gain(exchange: Exchange, attack: Action) -> float:
    """The harm of an attack, less what the enemy's guard or its answer would stop."""
    foe, style, warning = exchange.foe, exchange.foe_style, exchange.warning
    harm = _harm(exchange.fencer, attack, exchange.my_style, foe, style)
    if foe.verb == codes.FREE:  # It is choosing now, and cannot see this until it next does.
        warning = style.quickest_attack
    if warning < attack.ap:
        return harm - exchange.fencer.patience * _worth_of_defending(foe, style, harm)
    doing = declared_action(foe)
    if doing is not None and doing.kind == codes.DEFENSIVE:
        return harm * (1 - style.actions[doing.verb].stops)
    return harm


@inline
def _worth_of_defending(defender: FighterRecord, style: Style, harm: float) -> float:
    """What its best defence saves, less the damage that it could have dealt in that time."""
    best = 0.0
    for action in defender.stats.actions[codes.FIRST_ACTION :]:
        if action.kind == codes.DEFENSIVE and has_states_for(defender, action):
            worth = style.actions[action.verb]
            best = max(best, worth.stops * harm - style.pace * worth.ticks)
    return best


def _misc_rate(exchange: Exchange, action: Action, ticks: float) -> float:
    fencer, me, style = exchange.fencer, exchange.me, exchange.my_style
    if action.aim == codes.AT_CELL:
        return 0
    rate = fencer.caution * min(action.heal, me.stats.hp - me.hp) / ticks
    if action.modifier_ticks and modifier_at(me, exchange.view.knowledge.tick) is None:
        gain = action.modifier_hit / codes.WHOLE * (action.modifier_damage / codes.WHOLE) - 1
        rate += gain * style.pace * action.modifier_ticks / ticks
    for attack in me.stats.actions[: len(me.stats.actions) if action.grants & ~me.states else 0]:
        if attack.kind == codes.OFFENSIVE and attack.requires & action.grants & ~me.states:
            harm = _harm(fencer, attack, style, exchange.foe, exchange.foe_style)
            rate = max(rate, harm / (ticks + style.actions[attack.verb].ticks))
    return rate


@inline
def _harm(
    fencer: FencerState, attack: Action, style: Style, victim: FighterRecord, its_style: Style
) -> float:
    """The HP that an attack of one style is expected to be worth against a victim of another."""
    idle_ticks = fencer.daze * attack.stun + fencer.sap * attack.ep_damage * its_style.breath
    harm = min(attack.hp_damage, victim.hp) + idle_ticks * its_style.pace
    if attack.hp_damage >= victim.hp:
        harm += fencer.finish * victim.stats.hp / 4
    return style.actions[attack.verb].chance * harm
