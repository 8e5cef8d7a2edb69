"""The `fencer` mind."""

from typing import Any

from vbattle_minds.fencer.policy import FencerPolicy
from vbattle_minds.options import FencerOptions
from vbattle_world.mind import CompiledMind
from vbattle_world.setup.compiled_setup import CompiledSetup


class Fencer(CompiledMind):
    """The `fencer` mind, which values each action in HP gained per tick and takes the best."""

    Options = FencerOptions
    stateless = True

    def __init__(self, **options: Any) -> None:
        super().__init__()
        self.options = FencerOptions(**options)

    def make_policy(self, compiled: CompiledSetup) -> FencerPolicy:
        return FencerPolicy(compiled, self.options)
