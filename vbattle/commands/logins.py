"""The command `vbattle logins`, which gives the Compose stack its passwords."""

from pathlib import Path

import click

from vbattle.commands._options import PATH, argument, flag, option


@click.command()
@argument("folder", "DIR", "Where to write. Each folder in DIR/seats is a seat.", type=PATH)
@option("--profile rabbitmq|activemq", "The broker.", default="rabbitmq")
@option(
    "--broker-port N",
    "The broker's STOMP port on the host.",
    type=click.IntRange(1, 65535),
    default=61613,
)
@option(
    "--db-port N", "PostgreSQL's port on the host.", type=click.IntRange(1, 65535), default=15432
)
@flag("--shared", "Let any user read the files, as a container's user must.")
def command(folder: Path, profile: str, broker_port: int, db_port: int, shared: bool) -> None:
    """Write the Compose stack's passwords, broker's configuration and connection files.

    `docker compose up` runs this by itself. Passwords are random, and are kept for the next run.
    """
    from vbattle_launch.logins import write_logins
    from vbattle_schemas.reading import printable

    seats = write_logins(folder, profile, broker_port, db_port, is_shared=shared)
    print(printable(f"Seats with a login: {', '.join(seats) or 'none'}."))
