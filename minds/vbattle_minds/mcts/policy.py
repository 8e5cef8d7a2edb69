# build: face
"""The policy of `mcts`."""

from typing import cast

from vbattle_core.language import Address, new
from vbattle_minds.effect_values import effect_values, has_effects
from vbattle_minds.fencer.rates import profile_rates
from vbattle_minds.mcts.options import MctsOptions
from vbattle_minds.mcts.search import ROOT, SearchState, search_for_order
from vbattle_minds.mcts.tree import mean_value
from vbattle_world.policy_holder import PolicyHolder, SimulatorHolder
from vbattle_world.setup.compiled_setup import CompiledSetup


class SearchPolicy(PolicyHolder):
    """The policy of `mcts` in one setup. It needs a simulator for each side that it plays."""

    _search: SearchState
    _model: PolicyHolder
    _simulators: dict[int, SimulatorHolder]

    def __init__(self, compiled: CompiledSetup, options: MctsOptions, model: PolicyHolder) -> None:
        super().__init__(compiled, options, model)
        pool = self.memory.pool
        self._search = search = new(pool, SearchState)
        self._model, self._simulators = model, {}
        search.rollouts, search.horizon = options.rollouts, options.horizon
        search.exploration, search.model, search.pool = options.exploration, model.record, pool
        search.simulators.allocate(pool, len(self.scenario.sides))
        tables = search.tables
        if has_effects(self.scenario):
            tables.effects = effect_values(self.scenario, pool)
        tables.rates = profile_rates(self.scenario, 1, tables.effects, pool)
        self.record.state, self.record.decide = cast(Address, search), search_for_order
        self.record.explains = True

    def has_simulator(self, side: int) -> bool:
        return side in self._simulators

    def add_simulator(self, side: int, simulator: SimulatorHolder) -> None:
        self._simulators[side] = simulator
        self._search.simulators[side] = simulator.record

    def root_values(self) -> dict[int, float]:
        """The mean value of each choice that the last search tried at the root."""
        tree = self._search.tree
        tried = [choice for choice in range(tree.width) if tree.visits[ROOT + choice]]
        return {choice: mean_value(tree, ROOT, choice) for choice in tried}
