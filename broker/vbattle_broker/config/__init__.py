"""The text of each broker's configuration files, for launchers and containers alike."""

from urllib.parse import quote

from vbattle_broker.config import rabbitmq
from vbattle_broker.config.settings import seat_user
from vbattle_broker.destinations import Destinations


def seat_settings(
    broker: str, address: str, seat: str, password: str, certificate: str | None = None
) -> dict[str, str]:
    """The variables of a seat's connection file, for "rabbitmq" or "activemq" at HOST:PORT.

    With a `certificate`, in the form that a broker's URL takes, the seat connects over TLS.
    """
    names = Destinations(seats=True)
    requests = rabbitmq.requests_for if broker == "rabbitmq" else names.requests
    place = f"{seat_user(seat)}:{quote(password, safe='')}@{address}"
    url = f"stomp+ssl://{place}?certificate={certificate}" if certificate else f"stomp://{place}"
    return {
        "VBATTLE_BROKER": url,
        "VBATTLE_REQUESTS": requests(seat),
        "VBATTLE_REPLIES": names.replies(seat),
    }
