# build: face
"""The policy of `mcts`."""

from typing import cast

from vbattle_core.language import Address, new
from vbattle_minds.fencer.styles import styles_of
from vbattle_minds.mcts.search import ROOT, Search, search_for_order
from vbattle_minds.mcts.tree import mean_value
from vbattle_minds.options import MctsOptions
from vbattle_world.policy_holder import PolicyHolder, SimulatorHolder
from vbattle_world.setup.compiled_setup import CompiledSetup


class SearchPolicy(PolicyHolder):
    """Searches with some options, in the simulators that it is given."""

    _search: Search
    _model: PolicyHolder
    _simulators: dict[int, SimulatorHolder]

    def __init__(self, compiled: CompiledSetup, options: MctsOptions, model: PolicyHolder) -> None:
        super().__init__(compiled, options, model)
        pool = self.memory.pool
        self._search = search = new(pool, Search)
        self._model, self._simulators = model, {}
        search.rollouts, search.horizon = options.rollouts, options.horizon
        search.exploration, search.model, search.pool = options.exploration, model.record, pool
        search.simulators.allocate(pool, len(self.scenario.sides))
        search.styles = styles_of(self.scenario, 1, pool)
        self.record.state, self.record.decide = cast(Address, search), search_for_order
        self.record.explains = True

    def has_simulator(self, side: int) -> bool:
        return side in self._simulators

    def add_simulator(self, side: int, simulator: SimulatorHolder) -> None:
        self._simulators[side] = simulator
        self._search.simulators[side] = simulator.record

    def root_values(self) -> dict[int, float]:
        """The mean value of each option that the last search tried."""
        tree = self._search.tree
        options = [option for option in range(tree.width) if tree.tries[ROOT + option]]
        return {option: mean_value(tree, ROOT, option) for option in options}
