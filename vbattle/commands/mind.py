"""The command `vbattle mind`, which serves a Python mind over the mind protocol."""

import os
import signal
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import click

from vbattle.commands import _options as shared
from vbattle.commands._options import PATH, argument, flag, option
from vbattle_schemas.errors import InputError


@click.command()
@argument("mind", "MIND", "A built-in mind, or a class as file.py:Class.")
@shared.broker_option("The broker, such as stomp://user:password@host:61613.")
@option("--connection FILE", "A connection file, instead of --broker and --as.", type=PATH)
@option("--as NAME", "The mind's remote name. Or set VBATTLE_REQUESTS and VBATTLE_REPLIES.", "name")
@shared.set_option("An option of the mind, or load or save.")
@flag("--msgpack", "Speak MessagePack instead of JSON.")
@flag("--once", "Exit after one tournament.")
def command(
    mind: str,
    broker: str | None,
    connection: Path | None,
    name: str | None,
    overrides: Sequence[str],
    msgpack: bool,
    once: bool,
) -> None:
    """Serve a Python mind to one tournament after another, until stopped."""
    from vbattle_runner.minds.serve_mind import MindServer

    broker, requests, replies = _connection_details(broker, name, connection)
    server = MindServer(mind, overrides, encoding="msgpack" if msgpack else "json")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        server.serve(broker, requests, replies, once)


def _connection_details(
    broker: str | None, name: str | None, connection: Path | None
) -> tuple[str, str, str]:
    """Return the broker's URL, and the destinations of requests and replies."""
    from vbattle_broker.connection_file import read_connection
    from vbattle_broker.transport import BrokerAddress

    if connection and name:
        raise InputError("a connection file says whom to play as, so leave out --as.")
    variables = read_connection(connection) if connection else os.environ
    broker = variables["VBATTLE_BROKER"] if connection else broker
    if not broker:
        raise InputError("say where to play: --connection FILE, or --broker URL.")
    destinations = BrokerAddress.parse(broker).destinations
    requests = destinations.requests(name) if name else variables.get("VBATTLE_REQUESTS")
    replies = destinations.replies(name) if name else variables.get("VBATTLE_REPLIES")
    if not requests or not replies:
        raise InputError("say whom to play as: --as NAME, for a tournament's {remote: NAME}.")
    return broker, requests, replies
