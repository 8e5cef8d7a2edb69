"""The process in which a Dask worker performs tasks. It speaks in pickles, on stdin and stdout.

A process of its own has a core to itself, imports the user's files afresh, and can be stopped.
"""

import os
import pickle
from functools import partial
from pathlib import Path

from vbattle_runner.workers.cluster.bundle import unpack
from vbattle_runner.workers.messages import Message, serve


def main() -> None:
    # Not sys.stdin, whose lock the listening thread would hold while Python exits.
    incoming, outgoing = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # A mind that reads stdin must not take our items.

    def send(message: Message) -> None:
        pickle.dump(message, outgoing)
        outgoing.flush()

    serve(partial(pickle.load, incoming), send, partial(unpack, root=Path.cwd()))


if __name__ == "__main__":
    main()
