"""The command `vbattle delete`, which removes a stored run."""

import sys

import click

from vbattle.commands import _options as shared
from vbattle.commands._options import argument, flag
from vbattle.commands._start_up import importing


@click.command()
@argument("run", "RUN", "A run's key, key prefix, or a name that only it has.")
@shared.database
@flag("--force", "Delete a run that has just been killed, and so seems to be playing.")
def command(run: str, db: str, force: bool) -> None:
    """Delete a stored run for good. The memory of its minds stays."""
    with importing():
        from vbattle_recorder.deletion import delete

    print(f"Deleted run {delete(run, db=db, force=force)}", file=sys.stderr)
