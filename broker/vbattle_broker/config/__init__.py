"""The text of each broker's configuration files, for launchers and containers alike."""

from vbattle_broker.config import rabbitmq
from vbattle_broker.destinations import Destinations


def entrant_settings(broker: str, url: str, entrant: str) -> dict[str, str]:
    """The environment of a contest's entrant, on "rabbitmq" or "activemq"."""
    names = Destinations(contest=True)
    requests = rabbitmq.requests_for if broker == "rabbitmq" else names.requests
    return {
        "VBATTLE_BROKER": url,
        "VBATTLE_REQUESTS": requests(entrant),
        "VBATTLE_REPLIES": names.replies(entrant),
    }
