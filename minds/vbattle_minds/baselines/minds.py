"""The `random` and `script` minds."""

from collections.abc import Sequence
from typing import Any

from vbattle_minds.baselines.policies import RandomPolicy, ScriptPolicy
from vbattle_minds.options import RandomOptions, ScriptOptions, check_verbs
from vbattle_schemas.files.warrior import Warrior
from vbattle_world.mind import CompiledMind
from vbattle_world.setup.compiled_setup import CompiledSetup
from vbattle_world.views.orders import Order, as_order
from vbattle_world.views.unit_view import UnitView
from vbattle_world.views.view import View


class RandomMind(CompiledMind):
    """The `random` mind, which draws a legal action and then a target."""

    Options = RandomOptions
    stateless = True

    def __init__(self, **options: Any) -> None:
        super().__init__()
        self._weights = RandomOptions(**options).weights

    def vet(self, warriors: Sequence[Warrior]) -> None:
        check_verbs(self._weights or [], warriors)

    def make_policy(self, compiled: CompiledSetup) -> RandomPolicy:
        return RandomPolicy(compiled, self._weights)

    def command(self, view: UnitView) -> Any:
        return view.dice.choice(view.choices)


class Script(CompiledMind):
    """The `script` mind, under which each warrior repeats a list of actions."""

    Options = ScriptOptions
    stateless = True

    def __init__(self, **options: Any) -> None:
        super().__init__()
        self._answers = [_as_answer(step) for step in ScriptOptions(**options).actions]

    def vet(self, warriors: Sequence[Warrior]) -> None:
        check_verbs([as_order(answer).verb for answer in self._answers], warriors)

    def make_policy(self, compiled: CompiledSetup) -> ScriptPolicy:
        return ScriptPolicy(compiled, self._answers)

    def decide(self, view: View) -> Any:
        return self.policy_for(view.bout).next_answer(view)


def _as_answer(step: Any) -> Order | str:
    if isinstance(step, str):
        return step
    verb, target = step
    return Order(verb, ticks=target) if verb == "wait" else Order(verb, target)
