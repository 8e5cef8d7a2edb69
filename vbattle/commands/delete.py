"""The command `vbattle delete`, which removes a stored run."""

import sys
from typing import Annotated

from vbattle.commands import _options as shared
from vbattle.commands._options import argument, flag
from vbattle.commands._start_up import importing


def command(
    run: Annotated[str, argument("RUN", "A run's key, key prefix, or a name that only it has.")],
    db: shared.Database = "vbattle.db",
    force: Annotated[
        bool, flag("--force", "Delete a run that has just been killed, and so seems to be playing.")
    ] = False,
) -> None:
    """Delete a stored run for good. The memory of its minds stays."""
    with importing():
        from vbattle_recorder.deletion import delete

    print(f"Deleted run {delete(run, db=db, force=force)}", file=sys.stderr)
