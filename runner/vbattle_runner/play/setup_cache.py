"""The setups of a run's battles, compiled as they are first needed."""

import threading
from typing import Any

from vbattle_runner.play.schedule import Lineup
from vbattle_runner.tournament.loader import LoadedTournament
from vbattle_runner.tournament.setup_builder import SetupWithRoles, build_setup
from vbattle_world.setup.compiled_setup import CompiledSetup
from vbattle_world.setup.compiler import SetupCompiler

_MOST_KEPT = 1024


class SetupCache(threading.local):
    """The compiled setups of one tournament, by lineup.

    Each thread has its own, and a pickled copy starts empty.
    """

    def __init__(self) -> None:
        self._compiler = SetupCompiler()
        self._prepared: dict[Lineup, tuple[SetupWithRoles, CompiledSetup]] = {}

    def __reduce__(self) -> Any:
        return SetupCache, ()

    def prepare(
        self, loaded: LoadedTournament, lineup: Lineup
    ) -> tuple[SetupWithRoles, CompiledSetup]:
        """A lineup's setup, both as built and as compiled."""
        if lineup not in self._prepared:
            if len(self._prepared) >= _MOST_KEPT:
                del self._prepared[next(iter(self._prepared))]
            built = build_setup(loaded, lineup)
            self._prepared[lineup] = built, self._compiler.compile(built.setup)
        return self._prepared[lineup]
