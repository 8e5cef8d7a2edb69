"""A contest made as an organiser makes it, and a bare STOMP client to try its broker with."""

import asyncio
import contextlib
import socket
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

from stomp.utils import parse_frame

from tests.support.compose import VBATTLE
from vbattle_broker.connection_file import read_connection
from vbattle_broker.transport import BrokerAddress, connect
from vbattle_broker.transport.stomp_socket import FrameSplitter
from vbattle_contest.admin import entrants
from vbattle_contest.admin.gateway import Gateway
from vbattle_contest.folder import Contest, ContestSettings
from vbattle_launch.servers import free_port
from vbattle_runner.minds.serve_mind import MindServer


def make_contest(folder, names, broker="rabbitmq", host="127.0.0.1"):
    """A new contest with these entrants, whose logins spell their names, on free ports."""
    ports = {key: free_port() for key in ("tls_port", "engine_port", "viewer_port")}
    settings = ContestSettings(name="class", broker=broker, host=host, real_names=True, **ports)
    return entrants.create_contest(folder, settings, names)


def connection_file_of(contest, login):
    return contest.folder / "entrants" / f"{login}.env"


def connection_of(contest, login):
    """The broker's URL, and the destinations of requests and replies."""
    return tuple(read_connection(connection_file_of(contest, login)).values())


def run_vbattle(*arguments, **options):
    command = [*VBATTLE, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", **options)


@contextlib.contextmanager
def playing_as(contest, login, mind="fencer"):
    """Inside, a thread serves this mind with the entrant's login."""
    url, requests, replies = connection_of(contest, login)
    stop = threading.Event()
    with connect(url, timeout=30) as transport, ThreadPoolExecutor() as pool:
        serving = pool.submit(MindServer(mind).client(transport, requests, replies).serve, stop)
        try:
            yield
        finally:
            stop.set()
            serving.result()


@contextlib.contextmanager
def gateway_of(contest):
    """Inside, a thread runs the contest's gateway."""
    gateway = Gateway(Contest(contest.folder), "127.0.0.1")
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        loop = runner.get_loop()
        serving = loop.create_task(gateway.serve())
        thread = threading.Thread(target=loop.run_until_complete, args=[asyncio.wait([serving])])
        thread.start()
        try:
            yield
            assert not serving.done()
        finally:
            loop.call_soon_threadsafe(serving.cancel)
            thread.join()


def frame(command, *headers, body=b""):
    lines = (each if isinstance(each, bytes) else each.encode() for each in (command, *headers))
    return b"\n".join(lines) + b"\n\n" + body + b"\0"


class StompClient:
    """A client that sends exactly the frames that it is given, as an entrant's program might."""

    def __init__(self, url):
        address = BrokerAddress.parse(url)
        self.socket = socket.create_connection((address.host, address.port), timeout=30)
        if context := address.tls_context():
            self.socket = context.wrap_socket(self.socket, server_hostname=address.host)
        self._frames = FrameSplitter()
        self.messages = []
        login = [f"login:{address.user}", f"passcode:{address.password}"] if address.user else []
        self.socket.sendall(frame("CONNECT", "accept-version:1.2", "host:/", *login))
        self.is_logged_in = self._next() == "CONNECTED"

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()

    def request(self, command, *headers, body=b""):
        """Whether the broker gave a receipt."""
        try:
            self.socket.sendall(frame(command, *headers, "receipt:r", body=body))
        except OSError:
            return False
        while (answer := self._next()) == "MESSAGE":
            pass
        return answer == "RECEIPT"

    def send(self, destination, body, *headers):
        length = f"content-length:{len(body)}"
        return self.request("SEND", f"destination:{destination}", *headers, length, body=body)

    def subscribe(self, destination):
        alone = ["exclusive:true"] if destination.startswith(("/topic/", "/exchange/")) else []
        return self.request("SUBSCRIBE", f"id:{destination}", f"destination:{destination}", *alone)

    def receives(self, body):
        """Waits for this message, unless the connection ends first."""
        while body not in self.messages:
            if self._next() is None:
                return False
        return True

    def _next(self):
        """The next frame's command, or None if the connection has ended."""
        while not (data := self._frames.take()):
            try:
                chunk = self.socket.recv(65536)
            except TimeoutError:
                raise
            except OSError:
                return None
            if not chunk:
                return None
            self._frames.feed(chunk)
        parsed = parse_frame(data[:-1])
        if parsed.cmd == "MESSAGE":
            self.messages.append(parsed.body)
        return parsed.cmd
