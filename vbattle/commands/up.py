"""The command `vbattle up`, which runs the whole stack of services without Docker."""

import os
from pathlib import Path
from typing import Annotated

import typer

from vbattle.commands import _options as shared
from vbattle.commands._options import argument, flag, option
from vbattle.commands._signals import interruptible
from vbattle_schemas.errors import VBattleError


def command(
    tournament: Annotated[
        str, argument("[FILE]", "A tournament file, or a bundled one's name.")
    ] = "stack",
    overrides: shared.TournamentSet = None,
    profile: Annotated[
        str | None,
        option("rabbitmq|activemq", "The broker. By default, the first that is installed."),
    ] = None,
    folder: Annotated[
        Path, option("DIR", "Where the database, logs and seats' files are kept.")
    ] = Path("vbattle-stack"),
    port: Annotated[
        int | None,
        option("N", "The viewer's port. By default 8000, or any free one.", min=0, max=65535),
    ] = None,
    broker_port: Annotated[
        int | None,
        option("N", "The broker's STOMP port. By default, any free one.", min=1, max=65535),
    ] = None,
    once: Annotated[bool, flag("--once", "Stop after the standings, with no exhibition.")] = False,
) -> None:
    """Run a tournament on the whole stack, without Docker.

    It starts a broker, PostgreSQL, the recorder, the viewer, the minds and the engine.
    """
    if os.name != "posix":
        raise VBattleError("`vbattle up` needs Linux or macOS. Use WSL, or `docker compose up`.")
    from vbattle_runner.local_stack import Stack

    with Stack(tournament, overrides or [], folder, profile) as stack:
        try:
            with interruptible():
                stack.run(broker_port, port, exhibition=not once)
        except KeyboardInterrupt:
            typer.echo("stopping", err=True)
            if once:
                raise VBattleError("interrupted before the standings") from None
