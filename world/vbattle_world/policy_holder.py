# build: face
"""The Python owners of a Policy and of a Simulator."""

from typing import Any

from vbattle_core.language import Face, Writable, internal, new
from vbattle_core.memory import Memory
from vbattle_world.policy import Policy, Simulator, wait_always
from vbattle_world.setup.compiled_setup import CompiledSetup
from vbattle_world.setup.scenario import Scenario
from vbattle_world.views.orders import Order
from vbattle_world.views.view import View


class PolicyHolder(Face):
    """The owner of a mind's Policy for one setup.

    The policy's warriors only wait, until a subclass gives it other functions. The holder keeps no
    reference to the CompiledSetup, so that a mind can key it by a weak reference to that.
    """

    record: Policy
    memory: Memory
    scenario: Scenario

    def __init__(self, compiled: CompiledSetup, *more: Any) -> None:
        self.memory, self.scenario = Memory(compiled.memory), compiled.record
        self.record = new(self.memory.pool, Policy)
        self.record.decide = wait_always

    def decide(self, view: View) -> Order | None:
        """The order that the policy chooses, or None if it must first be set up from Python."""
        if not self.can_decide(view):
            return Order("wait")
        return view.chosen() if self.record.decide(self.record, view.record) else None

    @internal
    def can_decide(self, view: View) -> bool:
        """Whether the warrior is on the field. Raises ValueError for a view of another setup."""
        if view.record.knowledge.scenario is not self.scenario:
            raise ValueError("that view is of another setup")
        return view.record.me.seen


class SimulatorHolder(Face):
    """The owner of a Simulator, whose functions the engine fills in."""

    record: Simulator
    memory: Memory
    battle: Writable[Any]
    """The Battle in which the simulator plays, kept alive here."""

    def __init__(self) -> None:
        self.memory = Memory()
        self.record = new(self.memory.pool, Simulator)
