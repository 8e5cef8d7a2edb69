"""A mind as a tournament holds it, with the record of its faults."""

import traceback
from collections.abc import Callable
from typing import Any

from vbattle_schemas import codes
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.files.army import without_passwords
from vbattle_schemas.records.results import Fault
from vbattle_world.mind import Mind, WaveMind
from vbattle_world.views.outlook import Bout, Outlook

_KINDS = {codes.MIND_RAISED: "raised", codes.MALFORMED: "malformed", codes.LATE: "late"}
_LONGEST_MESSAGE = 4000


class MindFaultError(VBattleError):
    """A mind's fault, in a run that was told to stop at the first."""


class Player:
    """One mind of one faction, for one series."""

    def __init__(self, mind: Mind, faction: str, seed: int, series: int, strict: bool) -> None:
        self.mind = mind
        self.faction = faction
        self.seed = seed
        self.wave: WaveMind | None = mind if isinstance(mind, WaveMind) else None
        # Events are logged, and objects built, only for minds that will read them.
        self.listens = type(mind).feedback is not Mind.feedback
        self.timed = self.wave is None and not _is_built_in(mind)
        self.faults: dict[str, Fault] = {}
        self.waiting: list[tuple[Any, Outlook]] = []  # The lane and view of each request sent.
        self._series = series
        self._strict = strict

    def blame(self, bout: Bout, refusal: int, describe: Callable[[], str]) -> None:
        """Count a fault. Only the first of each kind is described, since that is slow."""
        kind = _KINDS.get(refusal, "illegal")
        if kind in self.faults:
            self.faults[kind].count += 1
            return
        fault = Fault(
            faction=self.faction,
            kind=kind,
            count=1,
            series=self._series,
            battle=bout.number,
            tick=bout.knowledge.tick,
            message=describe()[-_LONGEST_MESSAGE:],
        )
        if self._strict:
            raise MindFaultError(describe_fault(fault))
        self.faults[kind] = fault


def describe_fault(fault: Fault) -> str:
    place = f"battle {fault.series}:{fault.battle}, tick {fault.tick}"
    return f"the mind of {fault.faction}, in {place}: {fault.message}"


def describe_error(error: BaseException) -> str:
    """The traceback, from the mind's own code down."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if "vbattle_runner" not in frame.filename]
    lines = [*traceback.format_list(own), *traceback.format_exception_only(error)]
    return "it raised an error:\n" + without_passwords("".join(lines).rstrip())


def _is_built_in(mind: Mind) -> bool:
    return type(mind).__module__.startswith("vbattle_minds.")
