# build: face
"""The Python objects that own a policy, and a simulator."""

from typing import Any

from vbattle_core.language import Face, Writable, internal, new
from vbattle_core.memory import Memory
from vbattle_world.policy import Policy, Simulator, wait_always
from vbattle_world.setup.compiled_setup import CompiledSetup
from vbattle_world.setup.scenario import Scenario
from vbattle_world.views.orders import Order
from vbattle_world.views.view import View


class PolicyHolder(Face):
    """Owns the Policy for one setup. Its warriors only wait, until it is given other functions."""

    record: Policy
    memory: Memory
    scenario: Scenario

    def __init__(self, compiled: CompiledSetup, *more: Any) -> None:
        """It holds no reference to the setup, so that a mind can keep it while the setup lasts."""
        self.memory, self.scenario = Memory(compiled.memory), compiled.record
        self.record = new(self.memory.pool, Policy)
        self.record.decide = wait_always

    def decide(self, view: View) -> Order | None:
        """What the policy chooses, or None if it lacks something."""
        if not self.can_decide(view):
            return Order("wait")
        return view.chosen() if self.record.decide(self.record, view.record) else None

    @internal
    def can_decide(self, view: View) -> bool:
        """A warrior that is not on the field has nothing to decide."""
        if view.record.knowledge.scenario is not self.scenario:
            raise ValueError("that view is of another setup")
        return view.record.me.seen


class SimulatorHolder(Face):
    """Owns a Simulator. The engine gives it its functions."""

    record: Simulator
    memory: Memory
    battle: Writable[Any]
    """The one in which it plays."""

    def __init__(self) -> None:
        self.memory = Memory()
        self.record = new(self.memory.pool, Simulator)
