"""Minds that do not think: `random` and `script`."""

from array import array
from collections.abc import Sequence
from typing import Any

from vbattle_minds.options import RandomOptions, ScriptOptions, check_verbs
from vbattle_schemas import codes
from vbattle_schemas.files.warrior import Warrior
from vbattle_world.mind import Mind
from vbattle_world.setup.profile import Profile
from vbattle_world.views.orders import Order, as_order
from vbattle_world.views.unit_view import UnitView
from vbattle_world.views.view import View


class RandomMind(Mind):
    """Draws a legal action, and then a target."""

    Options = RandomOptions
    stateless = True

    def __init__(self, **options: Any) -> None:
        self._by_name = RandomOptions(**options).weights
        self._profile: Profile | None = None
        self._weights = array("d", [0]) * 128
        self._running = array("d", [0]) * 128

    def vet(self, warriors: Sequence[Warrior]) -> None:
        check_verbs(self._by_name or [], warriors)

    def decide(self, view: View) -> Any:
        me, knowledge = view.me, view.knowledge
        if me.profile is not self._profile:
            self._weigh(me.profile)
        total = 0.0
        for action in me.profile.actions:
            if self._weights[action.verb] > 0 and knowledge.can(me, action):
                total += self._weights[action.verb]
            self._running[action.verb] = total
        draw = view.dice.random() * total
        for action in me.profile.actions:
            if draw >= self._running[action.verb]:
                continue
            if action.aim == codes.AT_NOTHING:
                return view.choose(action.verb, codes.NOBODY, codes.NOBODY)
            target = knowledge.found[view.dice.below(knowledge.targets(me, action))]
            if action.aim == codes.AT_CELL:
                return view.choose(action.verb, codes.NOBODY, target)
            return view.choose(action.verb, target, codes.NOBODY)
        return view.choose_wait(1)

    def command(self, view: UnitView) -> Any:
        return view.dice.choice(view.choices)

    def _weigh(self, profile: Profile) -> None:
        self._profile = profile
        for action in profile.actions:
            weight = 1.0 if self._by_name is None else self._by_name.get(action.name, 0.0)
            self._weights[action.verb] = weight


class Script(Mind):
    """Each warrior repeats a list of actions."""

    Options = ScriptOptions
    stateless = True

    def __init__(self, **options: Any) -> None:
        self._orders = [_as_step(step) for step in ScriptOptions(**options).actions]

    def vet(self, warriors: Sequence[Warrior]) -> None:
        check_verbs([as_order(order).verb for order in self._orders], warriors)

    def decide(self, view: View) -> Any:
        view.last_choice = (view.last_choice + 1) % len(self._orders)
        return self._orders[view.last_choice]


def _as_step(step: Any) -> Order | str:
    if isinstance(step, str):
        return step  # The engine reads a bare verb fastest.
    verb, target = step
    return Order(verb, ticks=target) if verb == "wait" else Order(verb, target)
