"""Signal handling for the commands that start other programs, and must always stop them."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from vbattle.commands._output import Printing, reserved_stdout
from vbattle_schemas.errors import VBattleError

STOP_SIGNALS = [signal.SIGINT, signal.SIGTERM]
if sys.platform != "win32":
    STOP_SIGNALS.append(signal.SIGHUP)


@contextmanager
def interruptible() -> Iterator[None]:
    """Inside, each signal to stop is a KeyboardInterrupt. Afterwards they are ignored."""
    try:
        for number in STOP_SIGNALS:
            signal.signal(number, signal.default_int_handler)
        yield
    finally:
        for number in STOP_SIGNALS:  # Each service gets only so long to stop anyway.
            signal.signal(number, signal.SIG_IGN)


@contextmanager
def running_minds(as_json: bool, if_interrupted: str) -> Iterator[Printing]:
    """Keep what minds print out of the JSON, and turn Ctrl+C or SIGTERM into a VBattleError.

    The error has the message `if_interrupted`. Unwinding, rather than dying, stops minds' programs.
    """
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with reserved_stdout(as_json) as printing:
            yield printing
    except KeyboardInterrupt:
        raise VBattleError(if_interrupted) from None
