# build: core
"""The engine's side of the Simulator that built-in minds search in."""

from typing import cast

from vbattle_core.language import Address, Bits, Pool, Record, new
from vbattle_engine.forward.determinize import determinize
from vbattle_engine.rules.pending_orders import answer_warrior
from vbattle_engine.state import BattleRecord
from vbattle_engine.tick import advance
from vbattle_schemas import codes
from vbattle_world.policy import Simulator
from vbattle_world.views.records import ViewRecord


class Simulation(Record):
    """A Simulator's state."""

    model: BattleRecord
    next_asked: int  # The index in the model's `asked` of the next request to hand out.


def set_up_simulator(simulator: Simulator, model: BattleRecord, pool: Pool) -> None:
    """Give a simulator its functions, which play in the battle `model`."""
    simulation = new(pool, Simulation)
    simulation.model = model
    simulator.state = cast(Address, simulation)
    simulator.restart, simulator.next_request = _restart, _next_request
    simulator.answer, simulator.excess_damage = _answer, _excess_damage


def _restart(simulator: Simulator, view: ViewRecord, seed: Bits) -> None:
    simulation = cast(Simulation, simulator.state)
    determinize(simulation.model, view, view.knowledge.fighters, seed)
    simulation.model.counted_team = view.bout.side.team
    simulation.next_asked = simulation.model.first_new


def _next_request(simulator: Simulator) -> ViewRecord | None:
    simulation = cast(Simulation, simulator.state)
    model = simulation.model
    if simulation.next_asked == len(model.asked):
        if not advance(model, codes.NEVER):
            return None
        simulation.next_asked = model.first_new
    simulation.next_asked += 1
    return model.viewpoints.views[model.asked[simulation.next_asked - 1]]


def _answer(simulator: Simulator, view: ViewRecord) -> None:
    answer_warrior(cast(Simulation, simulator.state).model, view, view.choice)


def _excess_damage(simulator: Simulator) -> float:
    return cast(Simulation, simulator.state).model.excess_damage
