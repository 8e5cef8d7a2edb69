"""The event loop that joins a run's channels to a broker, and does all their waiting."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from queue import Empty, SimpleQueue

from vbattle_broker.protocol.codec import Data, Frame
from vbattle_broker.protocol.engine_side.channel import Channel
from vbattle_broker.transport import BrokerError, Message, Subscription, Transport
from vbattle_schemas.files.hexmap import HexMap
from vbattle_schemas.files.tournament import Tournament
from vbattle_schemas.messages.protocol import Standing

_POLL_SECONDS = 0.25

Callback = Callable[[], None]


class ChannelLoop:
    """The channels of one run, and the loop that drives them.

    Only the thread that plays the battles touches a channel. The broker's thread queues callbacks
    for that thread to run.
    """

    def __init__(
        self,
        transport: Transport,
        run: str,
        tournament: Tournament,
        *,
        clock: Callable[[], float] = time.monotonic,
        callbacks: SimpleQueue[Callback] | None = None,
        is_contest: bool = False,
    ) -> None:
        """In a contest, an absent mind forfeits, and a name is that of its latest instance.

        In a simulation, the `get` of `callbacks` advances the clock instead of waiting.
        """
        self.channels: dict[str, Channel] = {}
        self.on_poll: Callback = lambda: None  # Called now and then while minds are awaited.
        self.after_waiting: Callback = lambda: None  # Ends `listen` and `wait_for_replies`.
        self._transport, self._run, self._clock = transport, run, clock
        self._timing, self._is_contest = tournament.time, is_contest
        self._map = _describe_map(tournament.map) if tournament.map else None
        self._callbacks = SimpleQueue[Callback]() if callbacks is None else callbacks
        self._subscriptions: list[Subscription] = []
        self._polled = clock()
        # Pairings share a transport, and a real-time clock needs the moment of each arrival.
        self._reads_itself = not is_contest and tournament.clock is None
        self._on_reconnect = partial(self._callbacks.put, self._reconnected)
        transport.on_reconnect(self._on_reconnect)

    def now(self) -> float:
        """The time in seconds, which stands still while the broker is down."""
        return self._clock() - self._transport.seconds_down

    def add(self, name: str, address: str | None = None) -> Channel:
        """Open a channel to a mind, and call it. Its queues are named by `address` or `name`."""
        destinations = self._transport.destinations
        requests = destinations.requests(address or name)
        replies = destinations.replies(address or name)

        def post(frame: Frame, lifetime: float | None) -> None:
            body, headers = frame
            self._transport.send(
                requests, body, headers | {"reply-to": replies}, expires_seconds=lifetime
            )

        def deliver(message: Message) -> None:
            self._callbacks.put(partial(channel.receive, message.body, message.headers, self.now()))

        channel = Channel(
            name, self._run, self._timing, self._map, post, self.now, destinations.contest
        )
        channel.forfeits = channel.forfeits or self._is_contest
        channel.is_in_contest = channel.is_in_contest or self._is_contest
        channel.checks_instances = address is None and not self._is_contest
        self.channels[address or name] = channel
        self._subscriptions.append(self._transport.subscribe(replies, deliver))
        channel.poll()  # Its first call.
        return channel

    def wait_for_replies(self) -> None:
        """Return once every turn that is awaited has been answered or missed."""
        for channel in self.channels.values():
            channel.start_waiting()
        while True:
            due = self._run_due()
            if not any([channel.is_awaited for channel in self.channels.values()]):
                break
            self._wait(due - self.now())
        self.after_waiting()

    def listen(self, seconds: float) -> None:
        """Handle what has arrived, after waiting up to `seconds` for anything to."""
        if seconds > 0:
            self._wait(seconds)
        self._run_due()
        self.after_waiting()

    def pause(self, seconds: float) -> None:
        """Handle arrivals for this long, without sending calls or checking deadlines."""
        until = self._clock() + seconds
        while self._clock() < until:
            self._wait(until - self._clock())

    def close(self, standings: list[Data] | None) -> None:
        """Say goodbye and unsubscribe. With no standings the minds get no goodbye, and stay."""
        self._transport.remove_on_reconnect(self._on_reconnect)
        if standings is not None:
            scores = [{key: each[key] for key in Standing.model_fields} for each in standings]
            with suppress(BrokerError):  # Whatever ended the connection has been reported already.
                for channel in self.channels.values():
                    channel.say_goodbye(scores)
        for subscription in self._subscriptions:
            self._transport.unsubscribe(subscription)

    def _run_due(self) -> float:
        """Run what has arrived or is due. Returns the time at which something is next due."""
        # What has arrived comes first: a reply is late only by the time of its arrival.
        while not self._callbacks.empty():
            self._callbacks.get(timeout=0)()
        due = min([channel.poll() for channel in self.channels.values()])
        if self._clock() >= self._polled + _POLL_SECONDS:
            self._polled = self._clock()
            self._transport.check()
            self.on_poll()
        return due

    def _wait(self, seconds: float) -> None:
        """Wait until one callback has run, or at most this long."""
        seconds = min(max(seconds, 1e-4), _POLL_SECONDS) if self._transport.is_up else _POLL_SECONDS
        if self._reads_itself and self._transport.read(seconds, self._callbacks.empty):
            seconds = 0
        try:
            callback = self._callbacks.get(timeout=seconds)
        except Empty:
            return
        callback()

    def _reconnected(self) -> None:
        for channel in self.channels.values():
            channel.reconnected()


def _describe_map(hexmap: HexMap) -> Data:
    return hexmap.model_dump(mode="json", exclude={"notices"}) | {"legend": list(hexmap.terrains)}
