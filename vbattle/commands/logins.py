"""The command `vbattle logins`, which gives the Compose stack its passwords."""

from pathlib import Path
from typing import Annotated

from vbattle.commands._options import argument, flag, option


def command(
    folder: Annotated[Path, argument("DIR", "Where to write. Each folder in DIR/seats is a seat.")],
    profile: Annotated[str, option("rabbitmq|activemq", "The broker.")] = "rabbitmq",
    broker_port: Annotated[
        int, option("N", "The broker's STOMP port on the host.", min=1, max=65535)
    ] = 61613,
    db_port: Annotated[
        int, option("N", "PostgreSQL's port on the host.", min=1, max=65535)
    ] = 15432,
    shared: Annotated[
        bool, flag("--shared", "Let any user read the files, as a container's user must.")
    ] = False,
) -> None:
    """Write the Compose stack's passwords, broker's configuration and connection files.

    `docker compose up` runs this by itself. Passwords are random, and are kept for the next run.
    """
    from vbattle_launch.logins import write_logins
    from vbattle_schemas.reading import printable

    seats = write_logins(folder, profile, broker_port, db_port, is_shared=shared)
    print(printable(f"Seats with a login: {', '.join(seats) or 'none'}."))
