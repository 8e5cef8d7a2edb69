"""For the commands that start other programs, and must stop them however they are stopped."""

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
def minds_at_play(as_json: bool, if_interrupted: str) -> Iterator[Printing]:
    """What they print stays out of the JSON, and their programs are stopped with this one."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with reserved_stdout(as_json) as printing:
            yield printing
    except KeyboardInterrupt:
        raise VBattleError(if_interrupted) from None
