"""The outputs of a network, and the legal order that each stands for."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar

from vbattle_schemas.fields import Cell
from vbattle_schemas.files.warrior import Attack, Defence, Misc, Warrior
from vbattle_world.views.fighter import Fighter
from vbattle_world.views.view import View

MOVES = (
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
    """Best first, without those that are worth nothing."""
    useful = [name for name, action in actions.items() if worth(action) > 0]
    return sorted(useful, key=lambda name: -worth(actions[name]))


def _needs_a_cell(action: Misc) -> bool:
    return action.opens or action.breaches or action.smoke is not None


class OutputMap:
    """A warrior's actions, sorted into the moves that they serve."""

    def __init__(self, warrior: Warrior) -> None:
        actions = warrior.actions.items()
        attacks = {name: each for name, each in actions if isinstance(each, Attack)}
        defences = {name: each for name, each in actions if isinstance(each, Defence)}
        others = {
            name: each
            for name, each in actions
            if isinstance(each, Misc) and not _needs_a_cell(each)
        }
        blows = _ranked(attacks, lambda attack: attack.hit * attack.damage.hp)
        guards = _ranked(defences, lambda defence: defence.block * defence.reduce)
        aids = _ranked(others, lambda misc: misc.heal + (misc.modifier is not None))
        self._verbs = {
            "strike_hard": blows,
            "strike_fast": _ranked(attacks, lambda attack: 1 / attack.ap),
            "stun": _ranked(attacks, lambda attack: attack.hit * attack.damage.stun),
            "defend": guards,
            "aid": aids,
            "rest": ["rest"],
        }
        self._grants = {name: set(misc.grants) for name, misc in others.items() if misc.grants}
        self.range = attacks[blows[0]].range[1] if blows else 1
        self.blow_ticks = attacks[blows[0]].ap if blows else 1
        self.guard_ticks = defences[guards[0]].ap if guards else -1
        self.healing = aids[0] if aids and others[aids[0]].target == "ally" else None

    def order(self, move: str, view: View, legal: list[str], enemy: Fighter | None) -> Any:
        """What a move means now, or None if it is illegal or would change nothing."""
        if move in self._verbs:
            if move == "rest" and view.me.ep >= view.me.max_ep:
                return None
            for verb in self._verbs[move]:
                if verb in legal:
                    return verb
            return None
        if move == "wait":
            return WAIT
        if move == "prepare":
            for verb, states in self._grants.items():
                if verb in legal and not states <= view.me.states:
                    return verb
            return None
        return _FOOTWORK[move](view, enemy) if "move" in legal else None


def _advance(view: View, enemy: Fighter | None) -> Any:
    if enemy is None:
        return "go", _place_to_search(view)
    return ("go", enemy) if view.distance(enemy) > 1 else None


def _retreat(view: View, enemy: Fighter | None) -> Any:
    field, threat = view.map, enemy.cell if enemy else None
    if field is None or threat is None:
        return None
    cells = [cell for cell in view.targets("move") if isinstance(cell, tuple)]
    gap = view.distance(threat)
    away = [cell for cell in cells if field.distance(cell, threat) > gap]
    return ("move", view.dice.choice(away)) if away else None


def _go_to_goal(view: View, enemy: Fighter | None) -> Any:
    goal = view.goal
    return None if goal is None or goal == view.me.cell else ("go", goal)


def _place_to_search(view: View) -> Cell:
    """A cell drawn at random, which all its warriors make for until the next is drawn."""
    place: Cell
    place, until = view.bout.scratch.get("search", (None, -1))
    if view.tick > until or place == view.me.cell:
        assert view.map is not None
        place = view.dice.choice(list(view.map.cells))
        view.bout.scratch["search"] = place, view.tick + _SEARCH_TICKS
    return place


_FOOTWORK = {"advance": _advance, "retreat": _retreat, "go_to_goal": _go_to_goal}
