"""A compiler of setups that compiles each map only once."""

from vbattle_schemas.battle_setup import Setup
from vbattle_schemas.files.hexmap import HexMap
from vbattle_world.hexgrid.compiled_map import CompiledMap
from vbattle_world.setup.compiled_setup import CompiledSetup, radius_of


class SetupCompiler:
    """A cache of compiled maps. All the setups that it compiles serve one thread at a time."""

    def __init__(self) -> None:
        self._maps: dict[tuple[int, int], CompiledMap] = {}  # Each keeps its map's id unique.

    def compile(self, setup: Setup) -> CompiledSetup:
        if setup.map is None:
            return CompiledSetup(setup)
        return CompiledSetup(setup, self._map(setup.map, radius_of(setup)))

    def _map(self, hexmap: HexMap, radius: int) -> CompiledMap:
        key = id(hexmap), radius
        if key not in self._maps:
            self._maps[key] = CompiledMap(hexmap, radius)
        return self._maps[key]
