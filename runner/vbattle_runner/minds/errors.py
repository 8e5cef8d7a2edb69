"""Describes what has gone wrong in a mind."""

from collections.abc import Iterator
from contextlib import contextmanager

from vbattle_schemas.errors import VBattleError
from vbattle_schemas.fault_text import describe_error as describe_error
from vbattle_schemas.records.results import Fault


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
