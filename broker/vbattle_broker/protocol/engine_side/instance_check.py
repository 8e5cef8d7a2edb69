"""The check that tells a restarted mind from a second mind under the same name."""

from vbattle_schemas.messages.protocol import Hello

INTERVAL_SECONDS = 0.2
_CALLS = 4  # A queue hands them to its subscribers in turn, so each of two minds gets some.


class InstanceCheck:
    """A few calls after a hello from a new instance, to see which instances answer.

    A broker does not say who is subscribed, so silence is the only sign that the old instance has
    gone. The new one waits meanwhile, or a second mind could play turns before it was found out.
    """

    def __init__(self, hello: Hello, now: float) -> None:
        self.latest = hello
        self.due = now + INTERVAL_SECONDS
        """When to call next, or to end the check."""
        self._calls = 0
        self._instances: set[str] = set()

    @property
    def is_over(self) -> bool:
        return self._calls == _CALLS

    @property
    def found_two(self) -> bool:
        return len(self._instances) > 1

    def count_call(self, now: float) -> None:
        self._calls += 1
        self.due = now + INTERVAL_SECONDS

    def add(self, hello: Hello) -> None:
        self.latest = hello
        if self._calls:  # A hello that comes before the first call may have lain in the queue.
            self._instances.add(hello.instance)
