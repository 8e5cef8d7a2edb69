"""vBattle's public API. Each name is imported on first use, so that commands start quickly."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from vbattle_analysis.frames import frame as frame
    from vbattle_analysis.sections import Section as Section
    from vbattle_engine.forward.model import ForwardModel as ForwardModel
    from vbattle_evolution.evolving import Evolution as Evolution
    from vbattle_evolution.evolving import evolve as evolve
    from vbattle_evolution.fitness import Tally as Tally
    from vbattle_rl.making import env as env
    from vbattle_rl.making import gym_env as gym_env
    from vbattle_rl.making import parallel_env as parallel_env
    from vbattle_rl.making import vector_env as vector_env
    from vbattle_rl.policy import PolicyMind as PolicyMind
    from vbattle_rl.suite import evaluate as evaluate
    from vbattle_runner.comparing import Comparison as Comparison
    from vbattle_runner.comparing import compare as compare
    from vbattle_runner.results import Results as Results
    from vbattle_runner.running import run as run
    from vbattle_runner.tournament.loading import load_map as load_map
    from vbattle_schemas.errors import InputError as InputError
    from vbattle_schemas.errors import VBattleError as VBattleError
    from vbattle_world.breeding import Breeder as Breeder
    from vbattle_world.breeding import Offspring as Offspring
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
    "Breeder": "vbattle_world.breeding",
    "Comparison": "vbattle_runner.comparing",
    "Event": "vbattle_world.mind",
    "Evolution": "vbattle_evolution.evolving",
    "Fighter": "vbattle_world.views.fighter",
    "ForwardModel": "vbattle_engine.forward.model",
    "InputError": "vbattle_schemas.errors",
    "Mind": "vbattle_world.mind",
    "Offspring": "vbattle_world.breeding",
    "Order": "vbattle_world.views.orders",
    "PolicyMind": "vbattle_rl.policy",
    "Results": "vbattle_runner.results",
    "Section": "vbattle_analysis.sections",
    "Survey": "vbattle_world.survey.survey",
    "Tally": "vbattle_evolution.fitness",
    "UnitView": "vbattle_world.views.unit_view",
    "VBattleError": "vbattle_schemas.errors",
    "View": "vbattle_world.views.view",
    "compare": "vbattle_runner.comparing",
    "env": "vbattle_rl.making",
    "evaluate": "vbattle_rl.suite",
    "evolve": "vbattle_evolution.evolving",
    "frame": "vbattle_analysis.frames",
    "gym_env": "vbattle_rl.making",
    "load_map": "vbattle_runner.tournament.loading",
    "parallel_env": "vbattle_rl.making",
    "run": "vbattle_runner.running",
    "vector_env": "vbattle_rl.making",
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
