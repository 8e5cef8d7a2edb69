"""The public API. `__init__.py` exports each name that is imported here."""

from vbattle_analysis.frames import frame as frame
from vbattle_analysis.sections import Section as Section
from vbattle_engine.forward.model import ForwardModel as ForwardModel
from vbattle_evolution.evolve import Evolution as Evolution
from vbattle_evolution.evolve import evolve as evolve
from vbattle_evolution.fitness import Tally as Tally
from vbattle_recorder.deletion import delete as delete
from vbattle_rl.benchmarks import evaluate as evaluate
from vbattle_rl.factories import decision_env as decision_env
from vbattle_rl.factories import env as env
from vbattle_rl.factories import gym_env as gym_env
from vbattle_rl.factories import parallel_env as parallel_env
from vbattle_rl.factories import smac_env as smac_env
from vbattle_rl.factories import vector_env as vector_env
from vbattle_rl.policy import PolicyMind as PolicyMind
from vbattle_rl.view_encoder import ViewEncoder as ViewEncoder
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

__version__: str
