"""Describes what has gone wrong in a mind."""

import traceback

from vbattle_schemas.errors import VBattleError
from vbattle_schemas.files.army import without_passwords
from vbattle_schemas.records.results import Fault


class MindFaultError(VBattleError):
    """A mind's fault, in a run that was told to stop at the first."""


def describe_fault(fault: Fault) -> str:
    place = f"battle {fault.series}:{fault.battle}, tick {fault.tick}"
    return f"the mind of {fault.faction}, in {place}: {fault.message}"


def describe_error(error: BaseException) -> str:
    """The traceback, from the mind's own code down."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if "vbattle_runner" not in frame.filename]
    lines = [*traceback.format_list(own), *traceback.format_exception_only(error)]
    return "it raised an error:\n" + without_passwords("".join(lines).rstrip())
