"""The pool of battles that forward models are played in."""

from vbattle_engine.battle import Battle
from vbattle_schemas.battle_setup import Setup
from vbattle_schemas.files.army import Reward
from vbattle_world.setup.compiled_setup import CompiledSetup


class BattlePool:
    """One side's idle battles, kept because building one is slow and resetting one is not."""

    def __init__(self, compiled: CompiledSetup, side: int) -> None:
        """`compiled` is the models' own setup, in which nobody is deployed."""
        self.compiled, self.side = compiled, side
        self.idle: list[Battle] = []

    def __reduce__(self) -> tuple[type["BattlePool"], tuple[CompiledSetup, int]]:
        return BattlePool, (self.compiled, self.side)


def pool_for(compiled: CompiledSetup, side: int, fog: bool = False) -> BattlePool:
    """The pool for the models that one side makes of the battles of a setup."""
    fog = bool(fog and compiled.setup.fog)
    key = BattlePool, side, fog
    if key not in compiled.named_attachments:
        empty = CompiledSetup(_empty_field(compiled.setup, side, fog), like=compiled)
        compiled.named_attachments[key] = BattlePool(empty, side)
    pool: BattlePool = compiled.named_attachments[key]
    return pool


def _empty_field(setup: Setup, side: int, fog: bool) -> Setup:
    """A setup with nobody deployed, one instant mind for each side, and no other side's secrets."""
    seats = []
    for seat in setup.seats:
        reward = seat.reward if seat.side == side else Reward()
        blank = {"reserve": True, "at": None, "mind": "", "reaction": 0, "reward": reward}
        seats.append(seat.model_copy(update=blank))
    units = [unit.model_copy(update={"mind": None, "reaction": 0}) for unit in setup.units]
    sides = [each.model_copy(update={"shop": None}) for each in setup.sides]
    actors = {"seats": seats, "units": units, "sides": sides}
    return setup.model_copy(update={"changes": [], "fog": fog, "delay": 0} | actors)
