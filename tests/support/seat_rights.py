"""Tries a seat's login on the running broker of a stack."""

from tests.support.contest_setup import StompClient
from vbattle_broker.connection_file import read_connection
from vbattle_broker.destinations import Destinations
from vbattle_broker.transport import BrokerAddress


def assert_confined(own_file, rival_file):
    """The login in `own_file` reads its own requests, and is refused what is not its own."""
    url, requests, replies = read_connection(own_file).values()
    rival_url, rival_requests, rival_replies = read_connection(rival_file).values()
    for login, destination in ((url, requests), (rival_url, rival_requests)):
        with StompClient(login) as client:
            assert client.subscribe(destination), destination

    names = Destinations(seats=True)
    private = {
        rival_requests,
        rival_requests.removeprefix("/amq"),
        rival_replies,
        names.recorder,
        names.recorder_status,
        names.recorder_replies("engine"),
        names.live("stream", "run"),
        names.live("requests", "run"),
    }
    for destination in private | {names.live("stream", None), replies}:
        with StompClient(url) as client:
            assert client.is_logged_in and not client.subscribe(destination), destination
    for destination in private | {requests}:
        with StompClient(url) as client:
            assert client.is_logged_in and not client.send(destination, b"forged"), destination

    own, rival = BrokerAddress.parse(url), BrokerAddress.parse(rival_url)
    for login in (f"{rival.user}:{own.password}", f"vbattle:{own.password}", "vbattle:vbattle"):
        with StompClient(f"stomp://{login}@{own.host}:{own.port}") as client:
            assert not client.is_logged_in, login
