"""The setups of a run's battles, compiled as they are first needed."""

import threading
from collections.abc import Hashable
from functools import partial
from typing import Any

from pydantic_core import to_json

from vbattle_runner.play.schedule import Lineup
from vbattle_runner.tournament.loader import LoadedTournament
from vbattle_runner.tournament.setup_builder import SetupBuilder
from vbattle_schemas.files.tournament import Tournament
from vbattle_world.setup.compiled_setup import CompiledSetup
from vbattle_world.setup.compiler import SetupCompiler

_MOST_KEPT = 1024


class SetupCache(threading.local):
    """The compiled setups of one tournament. Each thread has its own, and a pickled copy none."""

    _setups: "CompiledSetups | None" = None

    def __reduce__(self) -> Any:
        return SetupCache, ()

    def of(self, loaded: LoadedTournament) -> "CompiledSetups":
        """This thread's."""
        if self._setups is None:
            self._setups = CompiledSetups(loaded)
        return self._setups


class CompiledSetups:
    """One thread's compiled setups. Lineups that differ only in name share one."""

    def __init__(self, loaded: LoadedTournament) -> None:
        self._compiler, self._builder = SetupCompiler(), SetupBuilder(loaded)
        self._build = self._builder.setup
        self._has_map = loaded.tournament.map is not None
        self._first_alike = _first_alike(loaded.tournament)
        self._compiled: dict[Lineup, CompiledSetup] = {}

    def compiled(self, lineup: Lineup, factions: tuple[str, ...]) -> CompiledSetup:
        """The compiled setup of a lineup, whose factions have these names."""
        key = tuple(map(self._first_alike.__getitem__, lineup))
        compiled = self._compiled.get(key)
        if compiled is None:
            if len(self._compiled) >= _MOST_KEPT:
                self._compiled.popitem()  # The latest, as lineups come round in turn.
            compiled = self._compiled[key] = self._compile(lineup, factions)
        return compiled if compiled.factions == factions else compiled.renamed(factions)

    def _compile(self, lineup: Lineup, factions: tuple[str, ...]) -> CompiledSetup:
        if self._has_map:
            return self._compiler.compile(self._build(lineup))
        outline, warriors = self._builder.outline(lineup)
        build = partial(self._build, lineup)
        return self._compiler.compile_outlined(outline, warriors, factions, build)


def _first_alike(tournament: Tournament) -> list[int]:
    """For each faction, the first whose side of a setup differs from its own only in name."""
    terrains = tournament.map.terrains.values() if tournament.map else ()
    named_by_rules = {name for terrain in terrains for name in terrain.only or ()}
    if tournament.stop.action and tournament.stop.action.faction:
        named_by_rules.add(tournament.stop.action.faction)
    described = tournament.model_dump(mode="json", include={"factions"})["factions"]
    firsts: dict[Hashable, int] = {}
    alike = []
    for index, (name, faction) in enumerate(tournament.factions.items()):
        army = to_json(described[name] | {"mind": None, "commander": None})
        reactions = faction.mind.reaction, faction.commander and faction.commander.reaction
        key = name if name in named_by_rules else (army, reactions)
        alike.append(firsts.setdefault(key, index))
    return alike
