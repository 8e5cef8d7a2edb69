"""RabbitMQ's configuration."""

import json
from collections.abc import Sequence

from vbattle_broker.setup.settings import TOPIC_BACKLOG, TOPIC_BACKLOG_BYTES, Login, TlsListener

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
) -> dict[str, str]:
    """The text of each file, by name. `folder` is where the broker will find them."""
    settings = {
        "listeners.tcp.1": f"{host}:{amqp_port}",
        "stomp.listeners.tcp.1": f"{host}:{stomp_port}",
        "load_definitions": f"{folder}/definitions.json",
        "log.console": "true",
        "log.console.level": "warning",
        "log.file": "false",
    }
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
        "definitions.json": definitions(logins),
    }


def definitions(logins: Sequence[Login]) -> str:
    """Users, their rights, and the policy that keeps a stalled subscriber from filling memory."""
    everything = {"vhost": "/", "configure": ".*", "write": ".*", "read": ".*"}
    document = {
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
    return json.dumps(document, indent=2) + "\n"
