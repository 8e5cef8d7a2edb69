"""Describes what has gone wrong in a mind."""

import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from vbattle_schemas.errors import VBattleError
from vbattle_schemas.files.army import without_passwords
from vbattle_schemas.records.results import Fault

_PLUMBING = re.compile(r"vbattle_runner|<frozen importlib|contextlib\.py$")


class MindFaultError(VBattleError):
    """A mind's fault, in a run that was told to stop at the first."""


class FailingMindError(VBattleError):
    """A mind fails at every decision, so its battles were not fought."""


@contextmanager
def reported(what: str, kind: type[VBattleError] = VBattleError) -> Iterator[None]:
    """Whatever the user's code raises inside, even SystemExit, becomes an error of this kind."""
    try:
        yield
    except (KeyboardInterrupt, VBattleError):
        raise
    except BaseException as error:
        raise kind(f"{what}: {describe_error(error)}") from error


def describe_fault(fault: Fault) -> str:
    place = f"battle {fault.series}:{fault.battle}, tick {fault.tick}"
    return f"the mind of {fault.faction}, in {place}: {fault.message}"


def describe_error(error: BaseException) -> str:
    """The traceback, from the mind's own code down."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not _PLUMBING.search(frame.filename)]
    lines = [*traceback.format_list(own), *traceback.format_exception_only(error)]
    return "it raised an error:\n" + without_passwords("".join(lines).rstrip())
