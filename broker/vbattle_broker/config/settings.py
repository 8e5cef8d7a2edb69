"""The settings that both brokers share."""

from dataclasses import dataclass, field

MAX_FRAME_BYTES = 4 * 1024 * 1024
"""RabbitMQ's own limit on a STOMP frame, past which it silently drops the connection."""

TOPIC_BACKLOG = 1000
"""How many messages wait for a topic's subscriber before its oldest are dropped."""

TOPIC_BACKLOG_BYTES = 32 * 1024 * 1024

REQUEST_SECONDS = 60
"""How long a message waits for an entrant who does not read it."""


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
    keystore: str | None = None
    """For ActiveMQ: the certificate and key as PKCS #12, under the password of the first login."""
    host: str | None = None
    """Where to listen, if not where the other ports do."""
