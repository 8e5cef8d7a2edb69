"""The command `vbattle mind`, which serves a Python mind over a broker."""

from pathlib import Path
from typing import Annotated

import typer

from vbattle_schemas.errors import InputError


def command(
    mind: Annotated[
        str, typer.Argument(metavar="MIND", help="A built-in mind, or a class as file.py:Class.")
    ],
    broker: Annotated[
        str | None,
        typer.Option(
            envvar="VBATTLE_BROKER",
            metavar="URL",
            help="The broker, such as stomp://user:password@host:61613.",
        ),
    ] = None,
    connection: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="A contest's connection file, instead of --broker and --as."
        ),
    ] = None,
    name: Annotated[
        str | None,
        typer.Option(
            "--as",
            metavar="NAME",
            help="The mind's remote name. Or set VBATTLE_REQUESTS and VBATTLE_REPLIES.",
        ),
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="An option of the mind, or load or save."),
    ] = None,
    msgpack: Annotated[
        bool, typer.Option("--msgpack", help="Speak MessagePack instead of JSON.")
    ] = False,
    once: Annotated[bool, typer.Option("--once", help="Exit after one tournament.")] = False,
) -> None:
    """Serve a Python mind to the tournaments on a broker, until stopped."""
    import logging
    import signal
    import threading
    from contextlib import suppress

    from vbattle_broker.transport import connect
    from vbattle_runner.minds.serve_mind import MindServer
    from vbattle_schemas.reading import printable

    log = logging.getLogger("vbattle_runner.minds.serve_mind")
    broker, requests, replies = _connection_details(broker, name, connection)
    server = MindServer(mind, settings or [], encoding="msgpack" if msgpack else "json")
    stop = threading.Event()

    def on_goodbye(goodbye: dict[str, list[dict[str, object]]]) -> None:
        scores = ", ".join(f"{each['faction']} {each['wins']}" for each in goodbye["standings"])
        log.info("the tournament is over. Wins: %s", printable(scores))
        if once:
            stop.set()

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), connect(broker, wait=False) as transport:
        client = server.client(transport, requests, replies)
        client.on_goodbye = on_goodbye
        log.info("%s is waiting for an engine on %s", printable(mind), requests)
        client.serve(stop)


def _connection_details(
    broker: str | None, name: str | None, connection: Path | None
) -> tuple[str, str, str]:
    """Return the broker's URL, and the destinations of requests and replies."""
    import os

    from vbattle_broker.connection_file import read_connection
    from vbattle_broker.transport import BrokerAddress

    if connection and name:
        raise InputError("a connection file says whom to play as, so leave out --as.")
    variables = read_connection(connection) if connection else os.environ
    broker = variables["VBATTLE_BROKER"] if connection else broker
    if not broker:
        raise InputError("say where to play: --broker URL, or a contest's --connection FILE.")
    destinations = BrokerAddress.parse(broker).destinations
    requests = destinations.requests(name) if name else variables.get("VBATTLE_REQUESTS")
    replies = destinations.replies(name) if name else variables.get("VBATTLE_REPLIES")
    if not requests or not replies:
        raise InputError("say whom to play as: --as NAME, for a tournament's {remote: NAME}.")
    return broker, requests, replies
