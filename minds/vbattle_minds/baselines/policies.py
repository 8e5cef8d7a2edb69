# build: face
"""The policies of `random` and `script`."""

from typing import Any, cast

from vbattle_core.language import Address, new
from vbattle_minds.baselines.decisions import (
    RandomState,
    ScriptState,
    decide_at_random,
    follow_script,
)
from vbattle_schemas import codes
from vbattle_world.policy_holder import PolicyHolder
from vbattle_world.setup.compiled_setup import CompiledSetup
from vbattle_world.views.view import View


class RandomPolicy(PolicyHolder):
    """The policy of `random` in one setup. Without weights, all verbs are equally likely."""

    def __init__(self, compiled: CompiledSetup, weights: dict[str, float] | None) -> None:
        super().__init__(compiled, weights)
        pool = self.memory.pool
        state = new(pool, RandomState)
        profiles, most_verbs = self.scenario.sides[0].stats, 0
        state.weights.allocate(pool, len(profiles))
        for stats in profiles:
            most_verbs = max(most_verbs, len(stats.actions))
            state.weights[stats.profile].allocate(pool, len(stats.actions))
            state.weights[stats.profile].fill(1)
            if weights is not None:
                for verb, name in enumerate(compiled.verbs[stats.profile]):
                    state.weights[stats.profile][verb] = weights.get(name, 0.0)
        state.cumulative.allocate(pool, most_verbs)
        self.record.state, self.record.decide = cast(Address, state), decide_at_random


class ScriptPolicy(PolicyHolder):
    """The policy of `script` in one setup."""

    _state: ScriptState
    _answers: tuple[Any, ...]

    def __init__(self, compiled: CompiledSetup, answers: list[Any]) -> None:
        super().__init__(compiled, answers)
        self._state, self._answers = new(self.memory.pool, ScriptState), tuple(answers)
        self._state.orders.allocate(self.memory.pool, len(compiled.verbs))
        for profile in range(len(compiled.verbs)):
            self._state.orders[profile].allocate(self.memory.pool, len(self._answers))
        self.record.state, self.record.decide = cast(Address, self._state), follow_script

    def next_answer(self, view: View) -> Any:
        """The warrior's next step as it was written. This also packs that step for the core."""
        self.can_decide(view)
        step = view.record.steps % len(self._answers)
        view.record.steps = (step + 1) % len(self._answers)
        view.pack(self._answers[step], self._state.orders[view.record.me.stats.profile][step])
        # An enemy can forbid a step, and so leave a later one without its counters.
        is_held_up = view.refusal(self._answers[step]) in (codes.FORBIDDEN, codes.TOO_FEW)
        return "wait" if is_held_up else self._answers[step]
