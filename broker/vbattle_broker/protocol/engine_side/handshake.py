"""The calls and hellos by which the engine learns which instance of a mind it is playing with."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import inf

from pydantic import ValidationError

from vbattle_broker import limits
from vbattle_broker.protocol import codec
from vbattle_broker.protocol.codec import Data, Frame
from vbattle_broker.protocol.engine_side.reply_extras import first_problem
from vbattle_schemas.messages.protocol import VERSION, Hello

CALL_SECONDS = 1.0
"""The interval between calls to a mind that is not answering."""
CHECK_SECONDS = 0.2
"""The interval between the calls of an InstanceCheck."""
_CHECK_CALLS = 4  # A queue hands them to its subscribers in turn, so each of two minds gets some.

SendFrame = Callable[[Frame, float | None], object]
"""Sends a frame, which the broker may discard after so many seconds."""


class HandshakeError(Exception):
    """A mind cannot join. The message says why."""


@dataclass
class InstanceCheck:
    """A few calls after a hello from a new instance, to tell a restarted mind from a second one.

    A broker does not say who is subscribed, so silence is the only sign that the old instance has
    gone. The new one waits meanwhile, or a second mind could play turns before it was found out.
    """

    latest: Hello
    due: float
    """When to call next, or to end the check."""
    calls: int = 0
    instances: set[str] = field(default_factory=set)
    """Those that have answered."""


class Handshake:
    """One channel's calls, and its decisions on which hellos to accept."""

    def __init__(
        self, name: str, send: SendFrame, now: Callable[[], float], is_entrant: bool
    ) -> None:
        self.called_at = -inf
        self.drained_at = now() + CALL_SECONDS
        """By then, whatever earlier runs left in the queue has arrived."""
        self.problem: str | None = None
        """Why the mind cannot join. Each call tells it."""
        self.check: InstanceCheck | None = None
        self._name, self._send, self._now, self._is_entrant = name, send, now, is_entrant
        self._instance: str | None = None
        self._restarted_at = -inf

    def call(self) -> None:
        """Ask the mind to say hello."""
        self.called_at = self._now()
        call: Data = {"type": "call", "protocol": VERSION}
        call |= {"problem": self.problem} if self.problem else {}
        self._send(codec.encode(call)[0], 5 * CALL_SECONDS)

    def receive(self, message: Data, checks_instances: bool) -> Hello | None:
        """The hello in a message, if it is accepted now. Raises HandshakeError if it is invalid."""
        try:
            hello = Hello.model_validate({k: v for k, v in message.items() if v is not None})
        except ValidationError as failure:
            raise HandshakeError(f"its hello is wrong: {first_problem(failure)}") from None
        if hello.protocol != VERSION:
            raise HandshakeError(
                f"it speaks protocol {hello.protocol}, and this engine speaks {VERSION}"
            )
        if self.check:
            self.check.latest = hello
            if self.check.calls:  # A hello before the first call may have lain in the queue.
                self.check.instances.add(hello.instance)
        elif checks_instances and self._instance not in (None, hello.instance):
            self.check = InstanceCheck(hello, self._now() + CHECK_SECONDS)
        else:
            return self._accept(hello)
        return None

    def poll(self) -> Hello | None:
        """Take the check's next step, if one is due. Returns the accepted hello at its end.

        Raises HandshakeError, and tells both minds, if two answer.
        """
        check = self.check
        if check is None or self._now() < check.due:
            return None
        if len(check.instances) > 1:
            self.problem = f"two minds are answering as {self._name}"
            self.call()
            self.call()  # One for each.
            raise HandshakeError(self.problem)
        if check.calls == _CHECK_CALLS:
            self.check = None
            return self._accept(check.latest)
        check.calls += 1
        check.due = self._now() + CHECK_SECONDS
        self.call()
        return None

    def _accept(self, hello: Hello) -> Hello | None:
        if self._is_entrant and self._instance not in (None, hello.instance):
            if self._now() < self._restarted_at + limits.RESTART_SECONDS:
                return None  # The mind says hello again at the next call.
            self._restarted_at = self._now()
        self._instance = hello.instance
        return hello
