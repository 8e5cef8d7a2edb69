"""A broker in memory, without threads, whose transports behave as the real ones do.

To lose, repeat or delay messages, replace `MemoryBroker.carry`.
"""

import itertools
import time
from collections import defaultdict, deque
from dataclasses import dataclass
from functools import partial

from vbattle_broker.config.settings import TOPIC_BACKLOG
from vbattle_broker.destinations import Destinations
from vbattle_broker.transport import BrokerError, Message, Subscription, Transport
from vbattle_broker.transport.interface import check_sendable


@dataclass(eq=False)
class Sent:
    """A message on its way to the broker, or waiting in it."""

    destination: str
    body: bytes
    headers: dict
    persistent: bool
    expires: float


class Consumer:
    """The broker's side of one subscription."""

    def __init__(self, subscription, waiting):
        self.subscription = subscription
        self.waiting = waiting
        self.unacked = {}

    def has_room(self):
        return not self.subscription.manual_ack or len(self.unacked) < self.subscription.prefetch


def matches(pattern, topic):
    pairs = itertools.zip_longest(pattern.split("."), topic.split("."))
    return all(wanted == word or (wanted == "*" and word) for wanted, word in pairs)


class MemoryBroker:
    """Queues and topics. `carry` takes each message that is sent to `route`, which delivers it."""

    def __init__(self, clock=time.monotonic):
        self.clock = clock
        self.queues = defaultdict(deque)
        self.consumers = []
        self.transports = []
        self.running = True
        self._tags = itertools.count()
        self._dispatching = False

    def connect(self, prefix="vbattle"):
        transport = MemoryTransport(self, Destinations(prefix))
        self.transports.append(transport)
        transport.reconnect()
        return transport

    def kill(self):
        self.running = False
        for transport in self.transports:
            transport.disconnect()
        for name, queue in self.queues.items():
            self.queues[name] = deque(sent for sent in queue if sent.persistent)

    def start(self):
        self.running = True
        for transport in list(self.transports):
            transport.reconnect()

    def carry(self, sent):
        self.route(sent)

    def route(self, sent):
        if not self.running:
            return
        if sent.destination.startswith("/topic/"):
            for consumer in self.consumers:
                if matches(consumer.subscription.destination, sent.destination):
                    consumer.waiting.append(sent)
        else:
            self.queues[sent.destination].append(sent)
        self.dispatch()

    def attach(self, subscription):
        name = subscription.destination
        waiting = deque(maxlen=TOPIC_BACKLOG) if name.startswith("/topic/") else self.queues[name]
        self.consumers.append(Consumer(subscription, waiting))

    def detach(self, subscription):
        for consumer in [each for each in self.consumers if each.subscription is subscription]:
            self.consumers.remove(consumer)
            consumer.waiting.extendleft(reversed(consumer.unacked.values()))

    def dispatch(self):
        if self._dispatching or not self.running:  # A callback may send.
            return
        self._dispatching = True
        try:
            while ready := [each for each in self.consumers if each.waiting and each.has_room()]:
                self._deliver(ready[0])
        finally:
            self._dispatching = False

    def _deliver(self, consumer):
        self.consumers.remove(consumer)  # Subscribers to one queue take turns.
        self.consumers.append(consumer)
        sent, subscription, acknowledge = consumer.waiting.popleft(), consumer.subscription, None
        if sent.expires < self.clock():
            return
        if subscription.manual_ack:
            tag = next(self._tags)
            consumer.unacked[tag] = sent
            acknowledge = partial(self._ack, consumer, tag)
        headers = {**sent.headers, "destination": sent.destination}
        subscription.deliver(Message(subscription.destination, sent.body, headers, acknowledge))

    def _ack(self, consumer, tag):
        del consumer.unacked[tag]
        self.dispatch()


class MemoryTransport(Transport):
    """One client's connection to a MemoryBroker."""

    def __init__(self, broker, destinations):
        self.destinations = destinations
        self._broker = broker
        self._subscriptions = []
        self._callbacks = []
        self._closed = False
        self._seconds_down = 0.0
        self._down_since = broker.clock()

    def disconnect(self):
        """Break this one connection, until `reconnect`."""
        if self.is_up:
            self._down_since = self._broker.clock()
            for subscription in self._subscriptions:
                self._broker.detach(subscription)
            self._broker.dispatch()

    def reconnect(self):
        if self._broker.running and not self.is_up and not self._closed:
            self._seconds_down, self._down_since = self.seconds_down, None
            for subscription in self._subscriptions:
                self._broker.attach(subscription)
            self._broker.dispatch()
            for callback in self._callbacks:
                callback()

    def send(self, destination, body, headers=None, *, persistent=False, expires_seconds=None):
        check_sendable(destination, body)
        self.check()
        if not self.is_up:
            return False
        life = float("inf") if expires_seconds is None else expires_seconds
        expires = self._broker.clock() + life
        self._broker.carry(Sent(destination, body, dict(headers or {}), persistent, expires))
        return True

    def subscribe(self, destination, deliver, *, manual_ack=False, prefetch=100):
        check_sendable(destination)
        self.check()
        subscription = Subscription(destination, destination, deliver, manual_ack, prefetch)
        self._subscriptions.append(subscription)
        if self.is_up:
            self._broker.attach(subscription)
            self._broker.dispatch()
        return subscription

    def unsubscribe(self, subscription):
        if subscription in self._subscriptions:
            self._subscriptions.remove(subscription)
            self._broker.detach(subscription)
            self._broker.dispatch()

    @property
    def is_up(self):
        return self._down_since is None

    @property
    def seconds_down(self):
        return self._seconds_down + (0 if self.is_up else self._broker.clock() - self._down_since)

    def wait_until_up(self, timeout=None):
        """Never waits: with one thread, nothing could change meanwhile."""
        self.check()
        return self.is_up

    def on_reconnect(self, callback):
        self._callbacks.append(callback)

    def remove_on_reconnect(self, callback):
        if callback in self._callbacks:
            self._callbacks.remove(callback)

    def check(self):
        if self._closed:
            raise BrokerError("the connection to the broker is closed")

    def close(self):
        if not self._closed:
            self._closed = True
            self._broker.transports.remove(self)
            self.disconnect()
