"""The simulated network, and the faults that befall it and the processes on it."""

from collections import Counter
from functools import partial

from tests.support.memory_broker import MemoryBroker

LONGEST_DELAY_SECONDS = 4
_LONGEST_RECONNECT_SECONDS = 3


class Weather:
    """Carries a broker's messages. Until `heal`, any of them may bring one of `chances`.

    A fault is either a message's fate, or else whatever `mishaps` has under its name.
    """

    def __init__(self, timeline, dice, chances, latency_seconds):
        self.broker = MemoryBroker(timeline.now)
        self.broker.carry = self._carry
        self.mishaps = {"broker": self._kill_broker}
        self.tally = Counter()
        self.trace = []
        self.healed_at = None
        self.landed_at = 0.0
        """When the last message that is now on its way will have arrived."""
        self._timeline, self._dice = timeline, dice
        self._chances, self._latency_seconds = chances, latency_seconds
        self._last_arrival = {}
        self._cures = {}

    def strikes(self, fault, times_as_likely=1):
        if self.healed_at is not None or fault not in self._chances:
            return False
        struck = self._dice.random() < self._chances[fault] * times_as_likely
        if struck:
            self.tally[fault] += 1
            self.trace.append((self._timeline.time, fault, b""))
        return struck

    def outage(self, what, begin, end):
        """Unless `what` is out already. Most are brief, and a few outlast every deadline."""
        if what not in self._cures and self.healed_at is None:
            begin()
            self._cures[what] = end
            seconds = self._dice.random() * self._dice.choices([0.3, 4, 45], [10, 10, 1])[0]
            self._timeline.after(seconds, partial(self._cure, what))

    def heal(self):
        if self.healed_at is None:
            self.healed_at = self._timeline.time
            self.trace.append((self._timeline.time, "healed", b""))
            for what in list(self._cures):
                self._cure(what)

    def _cure(self, what):
        if what in self._cures:
            self._cures.pop(what)()

    def _carry(self, sent):
        self.trace.append((self._timeline.time, sent.destination, sent.body))
        for fault, mishap in self.mishaps.items():
            if self.strikes(fault):
                self._timeline.after(self._dice.random() * 2 * self._latency_seconds, mishap)
        if not self.strikes("lose"):
            self._launch(sent)
        if self.strikes("repeat"):
            self._launch(sent)

    def _launch(self, sent):
        at = self._timeline.time + self._dice.random() * self._latency_seconds
        if self.strikes("reorder"):
            at += self._dice.random() ** 3 * LONGEST_DELAY_SECONDS
        else:
            at += self._dice.random() * LONGEST_DELAY_SECONDS if self.strikes("delay") else 0
            at = max(at, self._last_arrival.get(sent.destination, 0) + 1e-9)
            self._last_arrival[sent.destination] = at
        self.landed_at = max(self.landed_at, at)
        self._timeline.after(at - self._timeline.time, partial(self.broker.route, sent))

    def _kill_broker(self):
        self.outage("broker", self.broker.kill, self._start_broker)

    def _start_broker(self):
        """Each client finds its way back in its own time."""
        self.broker.running = True
        for transport in self.broker.transports:
            seconds = self._dice.random() ** 2 * _LONGEST_RECONNECT_SECONDS
            self.landed_at = max(self.landed_at, self._timeline.time + seconds)
            self._timeline.after(seconds, transport.mend)
