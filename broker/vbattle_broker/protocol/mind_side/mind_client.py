"""The client through which Python minds play for any engine on a broker."""

import logging
import secrets
import threading
import time
from collections.abc import Callable

from vbattle_broker.protocol import codec
from vbattle_broker.protocol.codec import Data, Frame, UnreadableError
from vbattle_broker.protocol.mind_side.run_session import MakeMind, RunSession
from vbattle_broker.transport import Inbox, Message, Transport
from vbattle_schemas.messages.protocol import VERSION
from vbattle_schemas.reading import printable
from vbattle_world.mind import Mind

log = logging.getLogger(__name__)

_MEMORY_SECONDS = 0.25
_MOST_ERRORS_LOGGED = 50


def hello_for(mind: Mind, encoding: str = "json") -> Data:
    """The hello of a new instance that serves minds like this one."""
    listens = type(mind).feedback is not Mind.feedback
    return {
        "type": "hello",
        "protocol": VERSION,
        "instance": secrets.token_hex(8),
        "encoding": encoding,
        "feedback": ("all" if mind.hears_all else "own") if listens else "none",
        "legal": False,
        "stateless": bool(mind.stateless),
    }


class MindClient:
    """The mind's end of the protocol. Call `serve`, or else hand each message to `receive`."""

    def __init__(
        self,
        transport: Transport,
        requests: str,
        replies: str,
        hello: Data,
        make_mind: MakeMind,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.on_learned: Callable[[list[Data]], None] = lambda learned: None  # After each series.
        self.on_goodbye: Callable[[Data], None] = lambda goodbye: None
        self._transport, self._requests, self._replies = transport, requests, replies
        self._hello, self._make_mind, self._clock = hello, make_mind, clock
        self._assembler = codec.Assembler()
        self._session = RunSession(make_mind)
        self._run: str | None = None
        self._turn = self._errors_logged = 0
        self._reply: list[Frame] = []
        self._memory_due = clock()
        self._problem: str | None = None

    def serve(self, stop: threading.Event) -> None:
        """Answer messages until `stop` is set. Raises VBattleError if a mind cannot be made.

        Minds think on this thread, while the transport's own thread keeps the heart-beats going.
        """
        inbox = Inbox()
        self._transport.subscribe(self._requests, inbox)
        self._transport.on_reconnect(self.say_hello)
        self.say_hello()
        while not stop.is_set():
            if message := inbox.get(0.25):
                self.receive(message)
            else:
                self._transport.check()

    def say_hello(self, to: str | None = None) -> None:
        """Send the hello to a destination, by default the queue of replies."""
        self._send(to, codec.encode(self._hello))

    def receive(self, frame: Message) -> None:
        """Handle one frame from the engine, and send any answer."""
        try:
            message = self._assembler.take(frame.body, frame.headers)
        except UnreadableError as error:
            log.warning("a message was ignored: %s", printable(str(error)))
            return
        if message is None:
            return
        reply_to = frame.headers.get("reply-to")
        if message["type"] == "call":
            self._on_call(message, reply_to)
        elif message.get("instance") != self._hello["instance"]:
            return
        elif message["type"] == "turn":
            self._on_turn(message, reply_to)
        elif message["type"] == "goodbye":
            self._log_errors(message)
            self._session, self._run = RunSession(self._make_mind), None
            self.on_goodbye(message)

    def _on_call(self, call: Data, reply_to: str | None) -> None:
        problem, self._problem = self._problem, call.get("problem")
        if self._problem and self._problem != problem:
            log.warning("the engine refuses this mind: %s", printable(str(self._problem)))
        self.say_hello(reply_to)

    def _on_turn(self, turn: Data, reply_to: str | None) -> None:
        if turn["run"] != self._run:
            log.info("playing in run %s", printable(turn["run"]))
            self._session, self._run = RunSession(self._make_mind), turn["run"]
            self._turn = self._errors_logged = 0
        if turn["turn"] > self._turn:
            self._log_errors(turn)
            with_memory = self._clock() >= self._memory_due
            try:
                reply = self._session.answer(turn, with_memory)
            except (LookupError, TypeError, ValueError) as error:
                # After a turn without a reply, the engine sends everything again.
                log.warning("turn %d makes no sense: %s", turn["turn"], printable(repr(error)))
                return
            if with_memory:
                self._memory_due = self._clock() + _MEMORY_SECONDS
            if "learned" in reply:
                self.on_learned(reply["learned"])
            self._turn, self._reply = turn["turn"], codec.encode(reply, self._hello["encoding"])
        if turn["turn"] == self._turn:
            self._send(reply_to, self._reply)

    def _log_errors(self, message: Data) -> None:
        for error in message.get("errors", ()):
            self._errors_logged += 1
            if self._errors_logged <= _MOST_ERRORS_LOGGED:
                log.warning("%s", printable(f"{error['kind']}: {error['message']}"))

    def _send(self, to: str | None, frames: list[Frame]) -> None:
        for body, headers in frames:
            self._transport.send(to or self._replies, body, headers)
