"""The command `vbattle up`, which runs the whole stack of services without Docker."""

import os
from collections.abc import Sequence
from pathlib import Path

import click

from vbattle.commands import _options as shared
from vbattle.commands._options import PATH, argument, flag, option
from vbattle.commands._signals import interruptible
from vbattle_schemas.errors import VBattleError


@click.command()
@argument("tournament", "[FILE]", "A tournament file, or a bundled one's name.", default="stack")
@shared.tournament_set
@option("--profile rabbitmq|activemq", "The broker. By default, the first that is installed.")
@option(
    "--folder DIR",
    "Where the database, logs and seats' files are kept.",
    type=PATH,
    default="vbattle-stack",
)
@option(
    "--port N",
    "The viewer's port. By default 8000, or any free one.",
    type=click.IntRange(0, 65535),
)
@option(
    "--broker-port N",
    "The broker's STOMP port. By default, any free one.",
    type=click.IntRange(1, 65535),
)
@flag("--once", "Stop after the standings, with no exhibition.")
def command(
    tournament: str,
    overrides: Sequence[str],
    profile: str | None,
    folder: Path,
    port: int | None,
    broker_port: int | None,
    once: bool,
) -> None:
    """Run a tournament on the whole stack, without Docker.

    It starts a broker, PostgreSQL, the recorder, the viewer, the minds and the engine.
    """
    if os.name != "posix":
        raise VBattleError("`vbattle up` needs Linux or macOS. Use WSL, or `docker compose up`.")
    from vbattle_runner.local_stack import Stack

    with Stack(tournament, overrides, folder, profile) as stack:
        try:
            with interruptible():
                stack.run(broker_port, port, exhibition=not once)
        except KeyboardInterrupt:
            click.echo("stopping", err=True)
            if once:
                raise VBattleError("interrupted before the standings") from None
