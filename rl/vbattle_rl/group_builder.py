"""The builder of the lanes that one thread of an environment plays in."""

from collections import defaultdict
from collections.abc import Callable

from vbattle_engine.battle import Battle
from vbattle_rl.agent_seats import AgentSeats
from vbattle_rl.config import EnvConfig, Variant
from vbattle_rl.observations.encoder import Encoder
from vbattle_rl.observations.layout import Layout
from vbattle_runner.minds.mind_handle import MindHandle
from vbattle_runner.play.lane import Lane
from vbattle_runner.play.lane_builder import lane_for
from vbattle_runner.play.schedule import Lineup
from vbattle_runner.tournament.setup_builder import MindRole
from vbattle_world.setup.compiled_setup import CompiledSetup
from vbattle_world.setup.compiler import SetupCompiler


class GroupBuilder:
    """A builder of one group's lanes. It compiles its own setups, which serve one thread each."""

    def __init__(self, config: EnvConfig, layout: Layout) -> None:
        self._config, self._layout = config, layout
        self._compiler = SetupCompiler()
        self._variants: dict[Variant, tuple[CompiledSetup, AgentSeats]] = {}
        self._battles: dict[Variant, list[Battle]] = defaultdict(list)
        self.map_numbers: dict[Battle, int] = {}

    def lane_factory(
        self, handles: list[dict[MindRole, MindHandle]]
    ) -> Callable[[Lineup, int], Lane]:
        """A function that makes a lane for a lineup and a map, reusing earlier seeds' battles.

        `handles` has the minds that play on each map.
        """
        spare = {variant: list(battles) for variant, battles in self._battles.items()}

        def build(lineup: Lineup, map_number: int) -> Lane:
            variant = lineup, map_number
            compiled, seats = self._prepared(variant)
            if spare.get(variant):
                battle = spare[variant].pop()
            else:
                battle = Battle(compiled)
                self._battles[variant].append(battle)
                self.map_numbers[battle] = map_number
            lane = lane_for(battle, self._config.build_setup(variant), handles[map_number], lineup)
            seats.attach(lane)
            return lane

        return build

    def _prepared(self, variant: Variant) -> tuple[CompiledSetup, AgentSeats]:
        if variant not in self._variants:
            compiled = self._compiler.compile(self._config.build_setup(variant).setup)
            seats = AgentSeats(Encoder(self._layout, compiled), self._config.seats(variant))
            self._variants[variant] = compiled, seats
        return self._variants[variant]
