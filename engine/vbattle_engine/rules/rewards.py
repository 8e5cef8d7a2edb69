# build: core
"""Rewards: what a warrior earns, by the weights in its faction's `reward`."""

from vbattle_core.language import inline
from vbattle_engine.rule_tables import RewardWeights
from vbattle_engine.state import BattleRecord, WarriorState
from vbattle_schemas import codes


@inline
def collect_reward(battle: BattleRecord, warrior: WarriorState) -> float:
    """The reward that a warrior has earned since the last call, the battle's result aside."""
    if not warrior.weights.shaped:
        return 0.0
    total = _total_reward(battle, warrior)
    earned = total - warrior.paid
    warrior.paid = total
    return earned


@inline
def uncollected_reward(battle: BattleRecord, warrior: WarriorState) -> float:
    """What `collect_reward` would return now."""
    return _total_reward(battle, warrior) - warrior.paid if warrior.weights.shaped else 0.0


def reward_for_score(weights: RewardWeights, score: int) -> float:
    """The reward for a win (1), a loss (-1) or a draw (0)."""
    return weights.win if score > 0 else weights.loss if score < 0 else weights.draw


def _total_reward(battle: BattleRecord, warrior: WarriorState) -> float:
    weights, side, tick = warrior.weights, warrior.side, battle.tick
    is_delayed = battle.rules.delay > 0 and not battle.over
    died = 0 if warrior.fell_at == codes.NEVER else 1
    held = side.held_before + (tick - side.held_since if side.held_since != codes.NO_TICK else 0)
    total = (
        weights.damage_dealt * (warrior.known_dealt if is_delayed else warrior.dealt)
        + weights.damage_taken * warrior.taken
        + weights.healing * warrior.healed
        + weights.kill * (warrior.known_kills if is_delayed else warrior.kills)
        + weights.death * died
        + weights.alive * (min(tick, warrior.fell_at) - warrior.entered_at)
        + weights.ally_death * (side.deaths - died)
        + weights.holding * held
    )
    if side.info.leader != codes.NOBODY:
        total += weights.leader_alive * min(tick, side.leader_died_at)
        total += weights.leader_damage * side.leader_damage
        total += weights.leader_death * (0 if side.leader_died_at == codes.NEVER else 1)
    return total
