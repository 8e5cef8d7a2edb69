"""The settings that both brokers share."""

from dataclasses import dataclass, field

from vbattle_broker.destinations import escape_name

MAX_FRAME_BYTES = 4 * 1024 * 1024
"""RabbitMQ's own limit on a STOMP frame, past which it silently drops the connection."""

TOPIC_BACKLOG = 1000
"""How many messages wait for a topic's subscriber before its oldest are dropped."""

TOPIC_BACKLOG_BYTES = 32 * 1024 * 1024

REQUEST_SECONDS = 60
"""How long a message waits for a seat that does not read it."""


SERVICES_USER = "vbattle"
"""The user that the engine, the recorder and the viewer log in as."""


def seat_user(seat: str) -> str:
    """The user that a seat logs in as. It needs no quoting, and is nobody else's."""
    is_reserved = seat in (SERVICES_USER, "guest")  # RabbitMQ admits guest only over loopback.
    return f"{seat}_" if is_reserved else escape_name(seat)


@dataclass(frozen=True)
class Login:
    """A user of the broker."""

    name: str
    password: str = field(repr=False)


@dataclass(frozen=True)
class TlsListener:
    """A port for TLS, with the paths at which the broker finds its PEM files."""

    certificate: str
    key: str
    stomp_port: int = 61614
    amqp_port: int | None = None
