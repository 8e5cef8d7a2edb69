"""The process that plays a task's shares: its orders come on stdin, and reports go to stdout.

A process of its own has a core to itself, imports the user's files afresh, and can be stopped.
"""

import os
import pickle
import sys
import threading
from pathlib import Path

import msgpack

from vbattle_recorder import record_codec
from vbattle_runner.workers.cluster.bundle import unpack
from vbattle_runner.workers.pool import play_here
from vbattle_schemas.errors import InputError, VBattleError


def main() -> None:
    reports = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # What minds print goes to the worker's log.

    def report(kind: str, body: bytes) -> None:
        reports.write(msgpack.packb([kind, body]))
        reports.flush()

    def say(kind: str, text: object) -> None:
        report(kind, str(text).encode(errors="replace"))

    parcel, shares = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_die_with_worker, daemon=True).start()
    try:
        [plan], _ = unpack(parcel, Path.cwd())
        play_here(
            plan,
            pickle.loads(shares),
            lambda batch: report("batch", record_codec.pack(batch)),
            lambda text: say("warning", text),
        )
    except VBattleError as error:
        say("bad input" if isinstance(error, InputError) else "failure", error)
        sys.exit(1)


def _die_with_worker() -> None:
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    main()
