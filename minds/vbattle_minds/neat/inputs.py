"""The inputs of a network. They name no action or warrior, so one network suits any scenario."""

from vbattle_minds.neat.outputs import OutputMap
from vbattle_schemas.files.warrior import Attack, Defence
from vbattle_world.views.fighter import Fighter
from vbattle_world.views.view import View

SENSES = (
    "hp",
    "ep",
    "range",
    "wounded",
    "goal_near",
    "enemy_near",
    "enemy_hp",
    "enemy_ep",
    "danger",
    "blockable",
    "enemy_guarding",
    "enemy_busy",
)

_NO_ENEMY = [0.0] * (len(SENSES) - SENSES.index("enemy_near"))


def sense(view: View, repertoire: OutputMap, enemy: Fighter | None) -> list[float]:
    """A number from -1 to 1 for each of SENSES."""
    me, goal = view.me, view.goal
    own = [
        2 * me.hp / me.max_hp - 1,
        _breath(me),
        1 - 1 / max(repertoire.range, 1),
        _worst_wound(view, repertoire),
        0.0 if goal is None else 1 / (1 + view.distance(goal)),
    ]
    return own + (_NO_ENEMY if enemy is None else _read_enemy(view, repertoire, enemy))


def _breath(fighter: Fighter) -> float:
    return max(2 * fighter.ep / max(fighter.max_ep, 1) - 1, -1.0)


def _worst_wound(view: View, repertoire: OutputMap) -> float:
    if repertoire.healing is None:
        return 0.0
    patients = [each for each in view.targets(repertoire.healing) if isinstance(each, Fighter)]
    return max([1 - each.hp / each.max_hp for each in patients], default=0.0)


def _read_enemy(view: View, repertoire: OutputMap, enemy: Fighter) -> list[float]:
    doing = enemy.doing
    action = enemy.warrior.actions.get(doing) if doing else None
    ticks_left = max(enemy.due - view.tick, 0) if doing else 0
    danger = blockable = 0.0
    if type(action) is Attack and enemy.target == view.id:
        danger = min(4 * action.hit * action.damage.hp / view.me.max_hp, 1.0)
        blockable = float(ticks_left <= repertoire.guard_ticks)
    return [
        1 / max(view.distance(enemy), 1),
        2 * enemy.hp / enemy.max_hp - 1,
        _breath(enemy),
        danger,
        blockable,
        float(type(action) is Defence),
        min(ticks_left / repertoire.blow_ticks, 1.0),
    ]
