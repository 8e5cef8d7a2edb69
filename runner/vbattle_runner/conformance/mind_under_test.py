"""The connection to a mind under test, and the checks on what it sends."""

import reprlib
import time
from collections.abc import Iterator
from contextlib import suppress

from pydantic import ValidationError

from vbattle_broker.protocol import codec
from vbattle_broker.protocol.codec import Data, UnreadableError
from vbattle_broker.protocol.compact import bouts_of
from vbattle_broker.protocol.engine_side.reply_extras import first_problem
from vbattle_broker.protocol.orders import whole_number
from vbattle_broker.transport import Inbox, Transport
from vbattle_launch.mind_process import MindProcess
from vbattle_schemas.messages.protocol import VERSION, Hello

CALL = {"type": "call", "protocol": VERSION}
_STARTING_FACTOR = 6  # A mind may have to be compiled first.
_CALL_SECONDS, _POLL_SECONDS = 1.0, 0.1
_LEAVING_SECONDS = 2.0  # A mind that is disconnecting cannot answer a call, and may fail on one.
_HELLO_FORM = f'Send {{"type": "hello", "protocol": {VERSION}, "instance": "a random string"}}.'


class ConformanceError(Exception):
    """A mind's breach of the protocol. Without a remedy of its own, the case's applies."""

    def __init__(self, problem: str, remedy: str | None = None) -> None:
        super().__init__(problem)
        self.problem, self.remedy = problem, remedy


class MindUnderTest:
    """A mind on a broker. Each method raises ConformanceError if it breaks the protocol."""

    def __init__(
        self, transport: Transport, name: str, process: MindProcess | None, seconds: float
    ) -> None:
        self.hello: Data = {}
        self._transport, self._process, self._seconds = transport, process, seconds
        self._requests = transport.destinations.requests(name)
        self._replies = transport.destinations.replies(name)
        self._assembler = codec.Assembler(codec.MAX_REPLY_BYTES, codec.MAX_REPLY_VALUES)
        self._inbox = Inbox()
        self._subscription = transport.subscribe(self._replies, self._inbox)
        while process is None and self._inbox.get(2 * _POLL_SECONDS):
            pass  # Left in the queue, perhaps by a process that has gone.

    def close(self) -> None:
        self._transport.unsubscribe(self._subscription)

    def wait_for_hello(self) -> None:
        """Call, as an engine does, until the mind says hello."""
        seconds = _STARTING_FACTOR * self._seconds
        for message in self._messages(seconds, calling=True):
            if message["type"] == "hello":
                self.hello = _checked_hello(message)
                return
        raise ConformanceError(
            f"no hello came on {self._replies} in {seconds:g} s.",
            f"Log in to VBATTLE_BROKER, and subscribe to {self._requests} (VBATTLE_REQUESTS). "
            "Send a hello to VBATTLE_REPLIES, and again in answer to each call.",
        )

    def call(self) -> None:
        """Check that the mind answers a call, by which alone a later engine would find it."""
        for message in self._messages(self._seconds, calling=True):
            if message["type"] == "hello":
                self._check_instance(message)
                return
        raise ConformanceError(
            f"it did not answer a call in {self._seconds:g} s.",
            'Answer each message whose type is "call" with your hello, at its reply-to header.',
        )

    def send(self, message: Data, parts: int = 1) -> None:
        """Send a message in the mind's encoding, cut into this many frames."""
        is_call = message["type"] == "call"
        encoding = "json" if is_call else self.hello.get("encoding") or "json"
        [(body, headers)] = codec.encode(message, encoding)
        for part in range(parts):
            piece = body[len(body) * part // parts : len(body) * (part + 1) // parts]
            numbering = {"part": str(part + 1), "parts": str(parts)} if parts > 1 else {}
            self._transport.send(
                self._requests,
                piece,
                {**headers, **numbering, "reply-to": self._replies},
                expires_seconds=5 * _CALL_SECONDS if is_call else None,
            )

    def ask(self, turn: Data, parts: int = 1) -> Data:
        """Send a turn, and return a reply that has the right number and count of orders."""
        self.send(turn, parts)
        for message in self._messages(self._seconds):
            if message["type"] == "hello":
                self._check_instance(message)
            elif message["type"] == "reply":
                return _checked_reply(message, turn)
        raise ConformanceError(
            f"it sent no reply to {_describe_turn(turn)} in {self._seconds:g} s."
        )

    def say_goodbye(self, goodbye: Data) -> None:
        """Send the goodbye, and check that a process of ours then exits cleanly or stays."""
        self.send(goodbye)
        if self._process is None:
            return
        call_at = time.monotonic() + _LEAVING_SECONDS
        while self._process.status is None and time.monotonic() < call_at:
            time.sleep(_POLL_SECONDS / 10)
        when = "after the goodbye"
        if self._process.status is None:
            when += f", and a call {_LEAVING_SECONDS:g} s later,"
            with suppress(ConformanceError):
                self.call()
                return
        if self._process.status is None:
            raise ConformanceError("after the goodbye it neither exited nor answered a call.")
        if self._process.status != 0:
            raise ConformanceError(f"{when} it {self._process.exit_report()}")

    def _check_instance(self, hello: Data) -> None:
        if hello.get("instance") != self.hello["instance"]:
            raise ConformanceError(
                "it said hello with a new instance, which tells the engine that it has restarted.",
                "Make up the instance once, when the process starts, and send it in every hello.",
            )

    def _messages(self, seconds: float, calling: bool = False) -> Iterator[Data]:
        call_at = time.monotonic()
        deadline = call_at + seconds
        while (now := time.monotonic()) < deadline:
            if calling and now >= call_at:
                call_at = now + _CALL_SECONDS
                self.send(CALL)
            frame = self._inbox.get(_POLL_SECONDS)
            if frame is None:
                self._transport.check()
                if self._process and (exit_report := self._process.exit_report()):
                    raise ConformanceError(f"it {exit_report}")
                continue
            try:
                message = self._assembler.take(frame.body, frame.headers)
            except UnreadableError as error:
                raise ConformanceError(
                    f"it sent {frame.body[:80]!r}, and {error}.",
                    'Send one JSON object with a "type" in each frame, in UTF-8, with a '
                    "content-length that counts its bytes.",
                ) from None
            if message:
                yield message


def _checked_hello(message: Data) -> Data:
    try:
        hello = Hello.model_validate({k: v for k, v in message.items() if v is not None})
    except ValidationError as failure:
        raise ConformanceError(
            f"its hello is wrong: {first_problem(failure)}", _HELLO_FORM
        ) from None
    if hello.protocol != VERSION:
        raise ConformanceError(
            f"its hello names protocol {hello.protocol}, not {VERSION}.", _HELLO_FORM
        )
    return message


def _checked_reply(reply: Data, turn: Data) -> Data:
    number, orders = reply.get("turn"), reply.get("orders")
    if whole_number(number) != turn["turn"]:
        raise ConformanceError(
            f'a reply with "turn": {reprlib.repr(number)} came when turn {turn["turn"]} was open.',
            "Send one reply to each turn whose `instance` is yours, and none to any other. "
            "Copy the turn's number into it, as a whole number.",
        )
    orders = [] if orders is None else orders
    if not isinstance(orders, list) or len(orders) != _count_requests(turn):
        sent = len(orders) if isinstance(orders, list) else f"{reprlib.repr(orders)} for"
        raise ConformanceError(
            f"it answered {_describe_turn(turn)} with {sent} order{'' if sent == 1 else 's'}.",
            "`orders` is one flat list, with an entry for each request of each bout, in order.",
        )
    return reply


def _count_requests(turn: Data) -> int:
    return sum(len(bout["requests"]) for bout in bouts_of(turn))


def _describe_turn(turn: Data) -> str:
    count = _count_requests(turn)
    return f"turn {turn['turn']}, which has {count or 'no'} request{'' if count == 1 else 's'},"
