# build: face
"""The object through which the faces of one battle reach its records, and keep them alive."""

from vbattle_core.language import Face, new
from vbattle_core.memory import Memory
from vbattle_world.setup.compiled_setup import CompiledSetup
from vbattle_world.views.records import Viewpoints


class ViewStore(Face):
    """The owner of one battle's Viewpoints.

    It is empty until its maker, the engine or the decoder of remote turns, lays the records out.
    """

    compiled: CompiledSetup
    memory: Memory
    record: Viewpoints

    def __init__(self, compiled: CompiledSetup) -> None:
        self.compiled = compiled
        self.memory = Memory(compiled.memory)
        self.record = new(self.memory.pool, Viewpoints)
