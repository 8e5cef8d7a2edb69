"""vBattle's public API. Each name is imported on first use, so that commands start quickly."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from vbattle_analysis.frames import frame as frame
    from vbattle_analysis.sections import Section as Section
    from vbattle_engine.forward.model import ForwardModel as ForwardModel
    from vbattle_evolution.evolve import Evolution as Evolution
    from vbattle_evolution.evolve import evolve as evolve
    from vbattle_evolution.fitness import Tally as Tally
    from vbattle_rl.benchmarks import evaluate as evaluate
    from vbattle_rl.factories import env as env
    from vbattle_rl.factories import gym_env as gym_env
    from vbattle_rl.factories import parallel_env as parallel_env
    from vbattle_rl.factories import vector_env as vector_env
    from vbattle_rl.policy import PolicyMind as PolicyMind
    from vbattle_runner.compare.compare import Comparison as Comparison
    from vbattle_runner.compare.compare import compare as compare
    from vbattle_runner.results import Results as Results
    from vbattle_runner.tournament.loader import load_map as load_map
    from vbattle_runner.tournament_runner import run as run
    from vbattle_schemas.errors import InputError as InputError
    from vbattle_schemas.errors import VBattleError as VBattleError
    from vbattle_world.breeder import Breeder as Breeder
    from vbattle_world.breeder import Offspring as Offspring
    from vbattle_world.mind import Event as Event
    from vbattle_world.mind import Mind as Mind
    from vbattle_world.survey.survey import Survey as Survey
    from vbattle_world.views.bout import Bout as Bout
    from vbattle_world.views.fighter import Fighter as Fighter
    from vbattle_world.views.orders import Order as Order
    from vbattle_world.views.unit_view import UnitView as UnitView
    from vbattle_world.views.view import View as View

_EXPORTS = {
    "Bout": "vbattle_world.views.bout",
    "Breeder": "vbattle_world.breeder",
    "Comparison": "vbattle_runner.compare.compare",
    "Event": "vbattle_world.mind",
    "Evolution": "vbattle_evolution.evolve",
    "Fighter": "vbattle_world.views.fighter",
    "ForwardModel": "vbattle_engine.forward.model",
    "InputError": "vbattle_schemas.errors",
    "Mind": "vbattle_world.mind",
    "Offspring": "vbattle_world.breeder",
    "Order": "vbattle_world.views.orders",
    "PolicyMind": "vbattle_rl.policy",
    "Results": "vbattle_runner.results",
    "Section": "vbattle_analysis.sections",
    "Survey": "vbattle_world.survey.survey",
    "Tally": "vbattle_evolution.fitness",
    "UnitView": "vbattle_world.views.unit_view",
    "VBattleError": "vbattle_schemas.errors",
    "View": "vbattle_world.views.view",
    "compare": "vbattle_runner.compare.compare",
    "env": "vbattle_rl.factories",
    "evaluate": "vbattle_rl.benchmarks",
    "evolve": "vbattle_evolution.evolve",
    "frame": "vbattle_analysis.frames",
    "gym_env": "vbattle_rl.factories",
    "load_map": "vbattle_runner.tournament.loader",
    "parallel_env": "vbattle_rl.factories",
    "run": "vbattle_runner.tournament_runner",
    "vector_env": "vbattle_rl.factories",
}
__all__ = [*_EXPORTS]


def __getattr__(name: str) -> Any:
    if name == "__version__":
        return importlib.import_module("importlib.metadata").version("vbattle")
    if name not in _EXPORTS:
        raise AttributeError(f"module 'vbattle' has no attribute {name!r}")
    return getattr(importlib.import_module(_EXPORTS[name]), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
