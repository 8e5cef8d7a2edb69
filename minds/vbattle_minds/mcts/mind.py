"""The `mcts` mind."""

from typing import Any

from vbattle_minds.baselines.minds import RandomMind
from vbattle_minds.fencer.mind import Fencer
from vbattle_minds.mcts.options import MctsOptions
from vbattle_minds.mcts.policy import SearchPolicy
from vbattle_world.mind import SearchMind
from vbattle_world.setup.compiled_setup import CompiledSetup
from vbattle_world.views.view import View

_CHOICE_NAMES = ("as the model", *(f"move {direction}" for direction in range(6)))


class Mcts(SearchMind):
    """The `mcts` mind: Monte Carlo tree search over one warrior's actions, on the forward model."""

    Options = MctsOptions
    stateless = True

    def __init__(self, **options: Any) -> None:
        super().__init__()
        self.options = MctsOptions(**options)

    def make_policy(self, compiled: CompiledSetup) -> SearchPolicy:
        model = Fencer() if self.options.model == "fencer" else RandomMind()
        return SearchPolicy(compiled, self.options, model.make_policy(compiled))

    def decide(self, view: View) -> Any:
        policy, side = self.policy_for(view.bout), view.bout.side
        if not policy.has_simulator(side):
            policy.add_simulator(side, self.make_simulator(view.knowledge.compiled, side))
        order = policy.decide(view)
        if view.noting and view.me.seen:
            names = [*_CHOICE_NAMES, *view.me.warrior.verbs]
            view.note(values={names[i]: round(v, 4) for i, v in policy.root_values().items()})
        return order
