"""Tells a mind that has restarted from a second mind under the same name."""

from vbattle_schemas.messages.protocol import Hello

_CALL_SECONDS = 0.2
_CALLS = 4  # A queue deals them out in turn, so each of two minds gets some.


class InstanceCheck:
    """After a hello from a new instance, the engine calls a few times, to see who answers."""

    def __init__(self, newcomer: Hello, now: float) -> None:
        self.latest = newcomer
        self.due = now + _CALL_SECONDS
        """When to call next. What comes before the first call may have lain in the queue."""
        self._calls = 0
        self._heard: set[str] = set()

    @property
    def is_over(self) -> bool:
        return self._calls == _CALLS

    @property
    def found_two(self) -> bool:
        return len(self._heard) > 1

    def count_call(self, now: float) -> None:
        self._calls += 1
        self.due = now + _CALL_SECONDS

    def hear(self, hello: Hello) -> None:
        self.latest = hello
        if self._calls:
            self._heard.add(hello.instance)
