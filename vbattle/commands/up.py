"""The command `vbattle up`, which runs the whole stack of services without Docker."""

from pathlib import Path
from typing import Annotated

import typer

from vbattle.commands._options import TournamentSetOption
from vbattle.commands._signals import interruptible
from vbattle_schemas.errors import VBattleError


def command(
    tournament: Annotated[
        str, typer.Argument(metavar="[FILE]", help="A tournament file, or a bundled one's name.")
    ] = "stack",
    overrides: TournamentSetOption = None,
    profile: Annotated[
        str | None,
        typer.Option(
            metavar="rabbitmq|activemq", help="The broker. By default, the first that is installed."
        ),
    ] = None,
    folder: Annotated[
        Path, typer.Option(metavar="DIR", help="Where the database and the logs are kept.")
    ] = Path("vbattle-stack"),
    port: Annotated[
        int | None,
        typer.Option(
            min=0,
            max=65535,
            metavar="N",
            help="The viewer's port. By default 8000, or any free one.",
        ),
    ] = None,
    broker_port: Annotated[
        int | None,
        typer.Option(
            min=1, max=65535, metavar="N", help="The broker's STOMP port. By default, any free one."
        ),
    ] = None,
    once: Annotated[
        bool, typer.Option("--once", help="Stop after the standings, with no exhibition.")
    ] = False,
) -> None:
    """Run a tournament on the whole stack, without Docker.

    It starts a broker, PostgreSQL, the recorder, the viewer, the minds and the engine.
    """
    import os

    if os.name != "posix":
        raise VBattleError("`vbattle up` needs Linux or macOS. Use WSL, or `docker compose up`.")
    from vbattle_runner.local_stack import Stack, StackSettings

    settings = StackSettings(
        tournament, overrides or [], folder, profile, broker_port, port, not once
    )
    with Stack(settings) as stack:
        try:
            with interruptible():
                stack.start()
                stack.watch()
        except KeyboardInterrupt:
            typer.echo("stopping", err=True)
            if once:
                raise VBattleError("interrupted before the standings") from None
