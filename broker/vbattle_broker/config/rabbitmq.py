"""RabbitMQ's configuration."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from vbattle_broker.config.settings import (
    MAX_FRAME_BYTES,
    REQUEST_SECONDS,
    TOPIC_BACKLOG,
    TOPIC_BACKLOG_BYTES,
    Login,
    TlsListener,
    seat_user,
)
from vbattle_broker.destinations import Destinations

# Version 4.3 refuses such queues, so we never come to rely on them. Older versions ignore a
# setting that they do not know here, whereas in rabbitmq.conf it would stop them.
_ADVANCED = "[{rabbit, [{permit_deprecated_features, #{transient_nonexcl_queues => false}}]}].\n"


def files(
    logins: Sequence[Login],
    *,
    folder: str = "/etc/rabbitmq",
    host: str = "0.0.0.0",
    stomp_port: int = 61613,
    amqp_port: int = 5672,
    tls: TlsListener | None = None,
    seats: Mapping[str, str] | None = None,
) -> dict[str, str]:
    """The text of each file, by name. `folder` is where the broker will find them.

    `logins` may do anything. `seats` gives the password of each seat, which reaches only its own
    two destinations. With `seats` the broker speaks only STOMP, and must start with no data, since
    loading definitions never removes a user.
    """
    settings = {
        "listeners.tcp.1": f"{host}:{amqp_port}",
        "stomp.listeners.tcp.1": f"{host}:{stomp_port}",
        "load_definitions": f"{folder}/definitions.json",
        "log.console": "true",
        "log.console.level": "warning",
        "log.file": "false",
    }
    if seats is not None:
        # Over AMQP, a CC header would take a message past the rights on topics.
        del settings["listeners.tcp.1"]
        settings["listeners.tcp"] = "none"
        settings["max_message_size"] = str(MAX_FRAME_BYTES)
    if tls:
        settings["ssl_options.certfile"] = tls.certificate
        settings["ssl_options.keyfile"] = tls.key
        settings["ssl_options.verify"] = "verify_none"  # Clients show a password instead.
        settings["ssl_options.fail_if_no_peer_cert"] = "false"
        settings["stomp.listeners.ssl.1"] = f"{host}:{tls.stomp_port}"
        if tls.amqp_port:
            settings["listeners.ssl.1"] = f"{host}:{tls.amqp_port}"
    return {
        "rabbitmq.conf": "".join(f"{key} = {value}\n" for key, value in settings.items()),
        "advanced.config": _ADVANCED,
        "enabled_plugins": "[rabbitmq_stomp].\n",
        "definitions.json": _definitions(logins, seats),
    }


def requests_for(seat: str) -> str:
    """A seat's queue of requests. Subscribing to /queue/NAME would declare it: it may not."""
    return f"/amq{Destinations(seats=True).requests(seat)}"


def _definitions(logins: Sequence[Login], seats: Mapping[str, str] | None) -> str:
    """Users, their rights, and the policy that keeps a stalled subscriber from filling memory."""
    everything = {"vhost": "/", "configure": ".*", "write": ".*", "read": ".*"}
    document: dict[str, list[dict[str, Any]]] = {
        "vhosts": [{"name": "/"}],
        "users": [{"name": each.name, "password": each.password, "tags": []} for each in logins],
        "permissions": [{"user": each.name, **everything} for each in logins],
        "policies": [
            {
                "vhost": "/",
                "name": "topic-subscribers",
                "pattern": r"^(stomp-subscription-|amq\.gen-)",
                "apply-to": "queues",
                "priority": 0,
                "definition": {
                    "max-length": TOPIC_BACKLOG,
                    "max-length-bytes": TOPIC_BACKLOG_BYTES,
                },
            }
        ],
    }
    if seats is not None:
        document["policies"].append(_unread_requests_policy())
        for seat, password in seats.items():
            for kind, definition in _seat_definitions(seat, password).items():
                document.setdefault(kind, []).append(definition)
    return json.dumps(document, indent=2) + "\n"


def _unread_requests_policy() -> dict[str, Any]:
    return {
        "vhost": "/",
        "name": "unread-requests",
        "pattern": rf"^{Destinations.prefix}\.requests\.",
        "apply-to": "queues",
        "priority": 0,
        "definition": {
            "message-ttl": REQUEST_SECONDS * 1000,
            "max-length-bytes": TOPIC_BACKLOG_BYTES,
        },
    }


def _seat_definitions(seat: str, password: str) -> dict[str, dict[str, Any]]:
    """A seat's user and queue, with the right to read that queue and to write one topic."""
    names = Destinations(seats=True)
    queue = names.requests(seat).removeprefix("/queue/")
    topic = names.replies(seat).removeprefix("/topic/")
    user = {"user": seat_user(seat), "vhost": "/"}
    rights = {"configure": "^$", "write": _exactly("amq.topic"), "read": _exactly(queue)}
    topic_rights = {"exchange": "amq.topic", "write": _exactly(topic), "read": "^$"}
    return {
        "users": {"name": seat_user(seat), "password": password, "tags": []},
        "permissions": user | rights,
        "topic_permissions": user | topic_rights,
        "queues": {
            "name": queue,
            "vhost": "/",
            "durable": True,
            "auto_delete": False,
            "arguments": {},
        },
    }


def _exactly(name: str) -> str:
    return f"^{re.escape(name)}$"
