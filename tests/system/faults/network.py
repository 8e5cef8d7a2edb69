"""The simulated network, and the faults that it injects."""

from collections import Counter
from functools import partial

from tests.support.memory_broker import MemoryBroker

_MAX_DELAY_SECONDS = 4
_MAX_RECONNECT_SECONDS = 3


class FaultyNetwork:
    """The network around a MemoryBroker. Until `heal`, each message may set off a fault.

    `probabilities` gives each fault's, per message. A fault either loses, repeats, delays or
    reorders the message, or else calls what `injectors` has under its name.
    """

    def __init__(self, timeline, rng, probabilities, latency_seconds):
        self.broker = MemoryBroker(timeline.now)
        self.broker.carry = self._carry
        self.injectors = {"broker": self._kill_broker}
        self.counts = Counter()
        self.trace = []
        self.healed_at = None
        self.all_arrived_at = 0.0
        """When the last message that is now on its way will have arrived."""
        self._timeline, self._rng = timeline, rng
        self._probabilities, self._latency_seconds = probabilities, latency_seconds
        self._last_arrival = {}
        self._repairs = {}

    def occurs(self, fault, times_as_likely=1):
        """Draw whether a fault occurs now, and count it if so."""
        if self.healed_at is not None or fault not in self._probabilities:
            return False
        occurred = self._rng.random() < self._probabilities[fault] * times_as_likely
        if occurred:
            self.counts[fault] += 1
            self.trace.append((self._timeline.time, fault, b""))
        return occurred

    def outage(self, what, begin, end):
        """Begin an outage, unless `what` is out already. A few outlast every deadline."""
        if what not in self._repairs and self.healed_at is None:
            begin()
            self._repairs[what] = end
            seconds = self._rng.random() * self._rng.choices([0.3, 4, 45], [10, 10, 1])[0]
            self._timeline.after(seconds, partial(self._repair, what))

    def heal(self):
        if self.healed_at is None:
            self.healed_at = self._timeline.time
            self.trace.append((self._timeline.time, "healed", b""))
            for what in list(self._repairs):
                self._repair(what)

    def _repair(self, what):
        if what in self._repairs:
            self._repairs.pop(what)()

    def _carry(self, sent):
        self.trace.append((self._timeline.time, sent.destination, sent.body))
        for fault, inject in self.injectors.items():
            if self.occurs(fault):
                self._timeline.after(self._rng.random() * 2 * self._latency_seconds, inject)
        if not self.occurs("lose"):
            self._schedule(sent)
        if self.occurs("repeat"):
            self._schedule(sent)

    def _schedule(self, sent):
        at = self._timeline.time + self._rng.random() * self._latency_seconds
        if self.occurs("reorder"):
            at += self._rng.random() ** 3 * _MAX_DELAY_SECONDS
        else:
            at += self._rng.random() * _MAX_DELAY_SECONDS if self.occurs("delay") else 0
            at = max(at, self._last_arrival.get(sent.destination, 0) + 1e-9)
            self._last_arrival[sent.destination] = at
        self.all_arrived_at = max(self.all_arrived_at, at)
        self._timeline.after(at - self._timeline.time, partial(self.broker.route, sent))

    def _kill_broker(self):
        self.outage("broker", self.broker.kill, self._start_broker)

    def _start_broker(self):
        """Each client reconnects after a delay of its own."""
        self.broker.running = True
        for transport in self.broker.transports:
            seconds = self._rng.random() ** 2 * _MAX_RECONNECT_SECONDS
            self.all_arrived_at = max(self.all_arrived_at, self._timeline.time + seconds)
            self._timeline.after(seconds, transport.reconnect)
