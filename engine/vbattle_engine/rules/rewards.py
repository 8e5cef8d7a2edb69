# build: core
"""What a warrior earns."""

from vbattle_core.language import inline
from vbattle_engine.rule_tables import RewardWeights
from vbattle_engine.state import BattleRecord, WarriorState
from vbattle_schemas import codes


@inline
def collect_reward(battle: BattleRecord, warrior: WarriorState) -> float:
    """What it has earned since this was last called, the result of the battle aside."""
    if not warrior.weights.shaped:
        return 0.0
    total = _total_reward(battle, warrior)
    earned = total - warrior.paid
    warrior.paid = total
    return earned


def reward_for_score(weights: RewardWeights, score: int) -> float:
    return weights.win if score > 0 else weights.loss if score < 0 else weights.draw


def _total_reward(battle: BattleRecord, warrior: WarriorState) -> float:
    weights, side, tick = warrior.weights, warrior.side, battle.tick
    is_delayed = battle.rules.delay > 0 and not battle.over
    fallen = 0 if warrior.fell_at == codes.NEVER else 1
    held = side.held_before + (tick - side.held_since if side.held_since >= 0 else 0)
    total = (
        weights.damage_dealt * (warrior.known_dealt if is_delayed else warrior.dealt)
        + weights.damage_taken * warrior.taken
        + weights.healing * warrior.healed
        + weights.kill * (warrior.known_kills if is_delayed else warrior.kills)
        + weights.death * fallen
        + weights.alive * (min(tick, warrior.fell_at) - warrior.entered_at)
        + weights.ally_death * (side.deaths - fallen)
        + weights.holding * held
    )
    if side.info.leader != codes.NOBODY:
        total += weights.leader_alive * min(tick, side.leader_fell_at)
        total += weights.leader_damage * side.leader_damage
        total += weights.leader_death * (0 if side.leader_fell_at == codes.NEVER else 1)
    return total
