"""The command `vbattle mind`, which serves a Python mind over the mind protocol."""

import os
import signal
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from vbattle.commands import _options as shared
from vbattle.commands._options import argument, flag, option
from vbattle_schemas.errors import InputError


def command(
    mind: Annotated[str, argument("MIND", "A built-in mind, or a class as file.py:Class.")],
    broker: Annotated[
        str | None, shared.broker_option("The broker, such as stomp://user:password@host:61613.")
    ] = None,
    connection: Annotated[
        Path | None, option("FILE", "A connection file, instead of --broker and --as.")
    ] = None,
    name: Annotated[
        str | None,
        option(
            "NAME", "The mind's remote name. Or set VBATTLE_REQUESTS and VBATTLE_REPLIES.", "--as"
        ),
    ] = None,
    settings: Annotated[
        list[str] | None, shared.set_option("An option of the mind, or load or save.")
    ] = None,
    msgpack: Annotated[bool, flag("--msgpack", "Speak MessagePack instead of JSON.")] = False,
    once: Annotated[bool, flag("--once", "Exit after one tournament.")] = False,
) -> None:
    """Serve a Python mind to one tournament after another, until stopped."""
    from vbattle_runner.minds.serve_mind import MindServer

    broker, requests, replies = _connection_details(broker, name, connection)
    server = MindServer(mind, settings or [], encoding="msgpack" if msgpack else "json")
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
