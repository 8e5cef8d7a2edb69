"""`vbattle mind`."""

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
            envvar="VBATTLE_BROKER", metavar="URL", help="Such as stomp://user:password@host:61613."
        ),
    ] = None,
    connection: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Your file from a contest, instead of --broker and --as."
        ),
    ] = None,
    name: Annotated[
        str | None,
        typer.Option(
            "--as",
            metavar="NAME",
            help="Its remote name. Or set VBATTLE_REQUESTS and VBATTLE_REPLIES.",
        ),
    ] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="One of its options, or load or save."),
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
    broker, requests, replies = _seat(broker, name, connection)
    served = MindServer(mind, settings or [], encoding="msgpack" if msgpack else "json")
    stop = threading.Event()

    def take_leave(goodbye: dict[str, list[dict[str, object]]]) -> None:
        scores = ", ".join(f"{each['faction']} {each['wins']}" for each in goodbye["standings"])
        log.info("the tournament is over. Wins: %s", printable(scores))
        if once:
            stop.set()

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), connect(broker, wait=False) as transport:
        host = served.host(transport, requests, replies)
        host.on_goodbye = take_leave
        log.info("%s is waiting for an engine on %s", printable(mind), requests)
        host.serve(stop)


def _seat(broker: str | None, name: str | None, connection: Path | None) -> tuple[str, str, str]:
    """The broker's URL, and the destinations of requests and replies."""
    import os

    from vbattle_broker.connection_file import read_connection
    from vbattle_broker.transport import BrokerAddress

    if connection and name:
        raise InputError("a connection file says whom to play as, so leave out --as.")
    given = read_connection(connection) if connection else os.environ
    broker = given["VBATTLE_BROKER"] if connection else broker
    if not broker:
        raise InputError("say where to play: --broker URL, or a contest's --connection FILE.")
    destinations = BrokerAddress.parse(broker).destinations
    requests = destinations.requests(name) if name else given.get("VBATTLE_REQUESTS")
    replies = destinations.replies(name) if name else given.get("VBATTLE_REPLIES")
    if not requests or not replies:
        raise InputError("say whom to play as: --as NAME, for a tournament's {remote: NAME}.")
    return broker, requests, replies
