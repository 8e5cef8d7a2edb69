# build: core
"""What each kind of warrior and of terrain is good for, worked out once for a setup."""

from vbattle_core.language import Array, Pool, Record, inline
from vbattle_schemas import codes
from vbattle_world.hexgrid.terrain import TerrainStats
from vbattle_world.setup.warrior_stats import Action, WarriorStats


class WarriorCapabilities(Record):
    """One profile's actions, by their use."""

    attacks: Array[int]  # These three are verbs.
    aids: Array[int]
    preparations: Array[int]
    guard: Action | None
    smoke: Action | None
    breath: float  # The ticks of rest that one EP costs.
    pace: float  # The HP per tick of its best attack,
    near: int  # and the range of that attack.
    reach: int
    farthest: int
    menace: float
    shoots: bool
    nurses: bool


class Capabilities(Record):
    """The tables that all tactical minds in one setup share."""

    kits: Array[WarriorCapabilities]  # By profile.
    advantages: Array[float]  # These two are by terrain.
    tolls: Array[int]  # What a step adds to a trail, for a walker who needs no tools to make it.
    in_place: Array[Array[bool]]  # By side, whether each spot is in its objective's place.


@inline
def expected_damage(attack: Action) -> float:
    return attack.hp_damage * (attack.chance * 1e-9)


@inline
def stopping_power(defence: Action) -> float:
    """The share of the damage that a defence is expected to stop."""
    return defence.chance * 1e-9 * (1 - defence.passes * 1e-9)


@inline
def effort(kit: WarriorCapabilities, action: Action) -> float:
    """The ticks that an action takes, with the rest that it will cost."""
    return action.ap + action.cost * kit.breath


def advantage_of(terrain: TerrainStats) -> float:
    """How much better it is to fight from a terrain than from a plain: about 0.3 for a wood."""
    if terrain.hazard_every:
        return -10
    return (terrain.footing - terrain.exposure) * 1e-9 + 0.2 * min(terrain.height, 3)


def read_kit(kit: WarriorCapabilities, stats: WarriorStats, pool: Pool) -> None:
    kit.attacks.allocate(pool, len(stats.actions))
    kit.aids.allocate(pool, len(stats.actions))
    kit.preparations.allocate(pool, len(stats.actions))
    kit.breath = stats.actions[codes.REST].ap / stats.recover
    healing = _sort_actions(kit, stats)
    kit.near = kit.reach = kit.farthest = 1
    for verb in kit.attacks:
        attack = stats.actions[verb]
        kit.farthest = max(kit.farthest, attack.far)
        pace = expected_damage(attack) / _cycle(kit, stats, attack)
        if pace > kit.pace:
            kit.pace, kit.near, kit.reach = pace, attack.near, attack.far
    kit.menace = max(kit.pace, healing, 0.01)
    kit.shoots = kit.reach > 2 or kit.near > 1
    kit.nurses = healing > kit.pace


def _sort_actions(kit: WarriorCapabilities, stats: WarriorStats) -> float:
    """Returns the HP per tick that it can heal in others."""
    kit.attacks.clear()
    kit.aids.clear()
    kit.preparations.clear()
    healing = 0.0
    for action in stats.actions:
        if action.kind == codes.OFFENSIVE:
            kit.attacks.append(action.verb)
        elif action.kind == codes.DEFENSIVE:
            if kit.guard is None or stopping_power(action) > stopping_power(kit.guard):
                kit.guard = action
        elif action.effect == codes.SMOKE:
            kit.smoke = action
        elif (action.heal or action.modifier_ticks) and action.aim != codes.AT_CELL:
            kit.aids.append(action.verb)
            if action.aim == codes.AT_ALLY:
                healing = max(healing, action.heal / effort(kit, action))
        elif action.grants and action.aim == codes.AT_NOTHING:
            kit.preparations.append(action.verb)
    return healing


def _cycle(kit: WarriorCapabilities, stats: WarriorStats, attack: Action) -> float:
    """The effort of an attack, with that of getting ready for the next."""
    for verb in kit.preparations:
        if stats.actions[verb].grants & attack.requires & attack.consumes:
            return effort(kit, attack) + effort(kit, stats.actions[verb])
    return effort(kit, attack)
