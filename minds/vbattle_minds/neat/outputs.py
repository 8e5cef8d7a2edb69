"""The outputs of a network, which the manual calls moves, and the order that each stands for."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from vbattle_schemas import codes
from vbattle_schemas.fields import Cell
from vbattle_schemas.files.warrior import Attack, Defence, Misc, Warrior
from vbattle_world.setup.compile_warrior import aim_of
from vbattle_world.views.fighter import Fighter
from vbattle_world.views.view import View

OUTPUTS = (
    "strike_hard",
    "strike_fast",
    "stun",
    "defend",
    "aid",
    "prepare",
    "rest",
    "wait",
    "advance",
    "retreat",
    "go_to_goal",
)

WAIT = ("wait", 3)

_SEARCH_TICKS = 60
_Action = TypeVar("_Action")


def _ranked(actions: Mapping[str, _Action], worth: Callable[[_Action], float]) -> list[str]:
    """The names of actions, best first, without those that are worth nothing."""
    useful = [name for name, action in actions.items() if worth(action) > 0]
    return sorted(useful, key=lambda name: -worth(actions[name]))


class OutputMap:
    """A warrior's actions, sorted by the output that each serves."""

    def __init__(self, warrior: Warrior) -> None:
        actions = warrior.actions.items()
        attacks = {name: each for name, each in actions if isinstance(each, Attack)}
        defences = {name: each for name, each in actions if isinstance(each, Defence)}
        usable = {name: each for name, each in actions if aim_of(each) != codes.AT_CELL}
        others = {name: each for name, each in usable.items() if isinstance(each, Misc)}
        by_damage = _ranked(attacks, lambda attack: attack.hit * attack.damage.hp)
        by_block = _ranked(defences, lambda defence: defence.block * defence.reduce)
        aids = _ranked(others, lambda misc: misc.heal + (misc.modifier is not None))
        self._verbs = {
            "strike_hard": by_damage,
            "strike_fast": _ranked(attacks, lambda attack: 1 / attack.ap),
            "stun": _ranked(attacks, lambda attack: attack.hit * attack.damage.stun),
            "defend": by_block,
            "aid": aids,
            "rest": ["rest"],
        }
        self._grants = {name: set(misc.grants) for name, misc in others.items() if misc.grants}
        self.range = attacks[by_damage[0]].range[1] if by_damage else 1
        self.attack_ticks = attacks[by_damage[0]].ap if by_damage else 1
        self.guard_ticks = defences[by_block[0]].ap if by_block else -1
        self.healing = aids[0] if aids and others[aids[0]].target == "ally" else None

    def order(self, output: str, view: View, legal: list[str], enemy: Fighter | None) -> Any:
        """The order that an output stands for now, or None if it is illegal or would do nothing."""
        if output in self._verbs:
            if output == "rest" and view.me.ep >= view.me.max_ep:
                return None
            for verb in self._verbs[output]:
                if verb in legal:
                    return verb
            return None
        if output == "wait":
            return WAIT
        if output == "prepare":
            for verb, states in self._grants.items():
                if verb in legal and not states <= view.me.states:
                    return verb
            return None
        return _MOVEMENTS[output](view, enemy) if "move" in legal else None


def _advance(view: View, enemy: Fighter | None) -> Any:
    if enemy is None:
        return "go", _place_to_search(view)
    return ("go", enemy) if view.distance(enemy) > 1 else None


def _retreat(view: View, enemy: Fighter | None) -> Any:
    hexmap, threat = view.map, enemy.cell if enemy else None
    if hexmap is None or threat is None:
        return None
    cells = [cell for cell in view.targets("move") if isinstance(cell, tuple)]
    gap = view.distance(threat)
    away = [cell for cell in cells if hexmap.distance(cell, threat) > gap]
    return ("move", view.dice.choice(away)) if away else None


def _go_to_goal(view: View, enemy: Fighter | None) -> Any:
    goal = view.goal
    return None if goal is None or goal == view.me.cell else ("go", goal)


def _place_to_search(view: View) -> Cell:
    """A cell drawn at random, which all the bout's warriors make for until the next is drawn."""
    place: Cell
    place, until = view.bout.scratch.get("search", (None, -1))
    if view.tick > until or place == view.me.cell:
        assert view.map is not None
        place = view.dice.choice(list(view.map.cells))
        view.bout.scratch["search"] = place, view.tick + _SEARCH_TICKS
    return place


_MOVEMENTS = {"advance": _advance, "retreat": _retreat, "go_to_goal": _go_to_goal}
