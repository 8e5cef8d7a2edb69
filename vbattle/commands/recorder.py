"""The command `vbattle recorder`, which stores the results that arrive through a broker."""

import logging
import signal
import threading
from pathlib import Path

import click

from vbattle.commands import _options as shared
from vbattle.commands._options import PATH, option


@click.command()
@shared.broker_option("The broker, such as stomp://user:password@host:61613.", required=True)
@option(
    "--db URL",
    "The database, such as postgresql://user:password@host/name. By default, the file vbattle.db.",
    envvar="VBATTLE_DB",
)
@option(
    "--health-file FILE",
    "A file to keep touching while the broker and the database answer, "
    "and to remove while they do not.",
    type=PATH,
    envvar="VBATTLE_HEALTH_FILE",
)
def command(broker: str, db: str | None, health_file: Path | None) -> None:
    """Store the results that engines send through a broker, until stopped."""
    from vbattle_runner.recorder_service import serve_recorder

    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S", force=True)

    stop = threading.Event()

    def request_stop(number: int, _: object) -> None:
        stop.set()
        signal.signal(number, signal.SIG_DFL)  # A second signal does not wait.

    signal.signal(signal.SIGTERM, request_stop)
    signal.signal(signal.SIGINT, request_stop)
    serve_recorder(broker, db, stop, health_file)
