"""A transport that opens one link after another."""

import contextlib
import dataclasses
import itertools
import logging
import ssl
import threading
import time
from collections.abc import Callable, Mapping
from functools import partial

from vbattle_broker.transport.address import BrokerAddress
from vbattle_broker.transport.connection import GOODBYE_SECONDS, Connection, DeniedError, one_line
from vbattle_broker.transport.interface import (
    BrokerError,
    Deliver,
    Message,
    RefusedError,
    Subscription,
    Transport,
    check_sendable,
)
from vbattle_broker.transport.rate_limiter import PREFETCH, RateLimiter

log = logging.getLogger(__name__)

RETRY_SECONDS = 0.25
REMINDER_SECONDS = 30
REFUSAL_SECONDS = 5.0
"""How long refusals must go on to count: RabbitMQ may listen before it has loaded its users."""
LATER_REFUSAL_SECONDS = 60.0
"""The same for a login that has worked, since a contest may have hundreds of users to load."""


class ReconnectingTransport(Transport):
    def __init__(
        self, address: BrokerAddress, new_link: Callable[[Callable[[], None]], Connection]
    ) -> None:
        self.destinations = address.destinations
        self.trouble = "no answer"
        """Why the link was last down."""
        self._address = address
        self._new_link = new_link
        self._link: Connection | None = None
        self._failure: BrokerError | None = None
        self._listeners: list[Callable[[], None]] = []

        # Held while the broker is asked, so that a new link gets each subscription just once.
        self._subscribing = threading.Lock()
        self._subscriptions: dict[str, Subscription] = {}
        self._numbers = itertools.count()
        self._meter = RateLimiter()

        self._changed = threading.Condition()
        self._seconds_down = 0.0
        self._down_since: float | None = time.monotonic()
        self._reminded: float | None = None
        self._refused_since: float | None = None
        self._patience = REFUSAL_SECONDS

        self._keeper = threading.Thread(target=self._keep_linked, name="broker", daemon=True)
        self._keeper.start()

    def send(
        self,
        destination: str,
        body: bytes,
        headers: Mapping[str, str] | None = None,
        *,
        persistent: bool = False,
        expires_seconds: float | None = None,
    ) -> bool:
        check_sendable(destination, body)
        self.check()
        link = self._link
        if link is None or link.lost:
            return False
        try:
            link.send(destination, body, headers or {}, persistent, expires_seconds)
        except OSError as error:
            link.lose(error)
            return False
        return True

    def subscribe(
        self, destination: str, deliver: Deliver, *, manual_ack: bool = False, prefetch: int = 100
    ) -> Subscription:
        check_sendable(destination)
        self.check()
        subscription = Subscription(
            f"s{next(self._numbers)}", destination, deliver, manual_ack, prefetch
        )
        guarded = dataclasses.replace(subscription, deliver=partial(_deliver_safely, deliver))
        if self.destinations.is_from_entrant(destination):
            metered = partial(self._meter.deliver, guarded.deliver)
            guarded = Subscription(subscription.id, destination, metered, True, PREFETCH)
        with self._subscribing:
            self._subscriptions[subscription.id] = guarded
            self._tell_link(lambda link: link.subscribe(guarded))
        return subscription

    def unsubscribe(self, subscription: Subscription) -> None:
        with self._subscribing:
            if self._subscriptions.pop(subscription.id, None):
                self._tell_link(lambda link: link.unsubscribe(subscription))

    def _tell_link(self, action: Callable[[Connection], None]) -> None:
        if link := self._link:
            try:
                action(link)
            except OSError as error:
                link.lose(error)

    @property
    def is_up(self) -> bool:
        link = self._link
        return link is not None and not link.lost

    @property
    def seconds_down(self) -> float:
        if self._down_since is None:  # Asked several times a turn, so the usual case takes no lock.
            return self._seconds_down
        with self._changed:
            ongoing = 0 if self._down_since is None else time.monotonic() - self._down_since
            return self._seconds_down + ongoing

    def wait_until_up(self, timeout: float | None = None) -> bool:
        with self._changed:
            self._changed.wait_for(lambda: self.is_up or self._failure, timeout)
        self.check()
        return self.is_up

    def on_reconnect(self, callback: Callable[[], None]) -> None:
        self._listeners.append(callback)

    def forget(self, callback: Callable[[], None]) -> None:
        with contextlib.suppress(ValueError):
            self._listeners.remove(callback)

    def check(self) -> None:
        if self._failure:
            raise self._failure.with_traceback(None)

    def close(self) -> None:
        self._fail(BrokerError(f"the link to the broker at {self._address} is closed"))
        if threading.current_thread() is not self._keeper:
            self._keeper.join(2 * GOODBYE_SECONDS)

    def _fail(self, failure: BrokerError) -> None:
        with self._changed:
            self._failure = self._failure or failure
            self._changed.notify_all()

    def _notify(self) -> None:
        with self._changed:
            self._changed.notify_all()

    def _keep_linked(self) -> None:
        try:
            while not self._failure:
                link = self._new_link(self._notify)
                try:
                    self._use(link)
                except OSError as error:
                    self._report(error)
                finally:
                    link.close()
                with self._changed:
                    self._changed.wait_for(lambda: self._failure, RETRY_SECONDS)
        finally:
            # Only a bug ends the loop otherwise, and nobody must wait for ever because of one.
            self._fail(BrokerError(f"the link to the broker at {self._address} has failed"))

    def _use(self, link: Connection) -> None:
        """Open the link, and stay until it is lost or no longer wanted."""
        link.open()
        with self._subscribing:
            for subscription in self._subscriptions.values():
                link.subscribe(subscription)
            with self._changed:
                self._seconds_down, self._down_since = self.seconds_down, None
                self._link = link
                self._changed.notify_all()
        if self._reminded is not None:
            log.info("connected to the broker at %s", self._address)
        self._reminded = self._refused_since = None
        self._patience = LATER_REFUSAL_SECONDS
        for listener in list(self._listeners):
            try:
                listener()
            except Exception:
                log.exception("a callback failed after connecting to the broker")
        with self._changed:
            self._changed.wait_for(lambda: link.lost or self._failure)
            self._link, self._down_since = None, time.monotonic()
        if isinstance(link.lost, DeniedError):
            self._refuse(link.lost)
        elif link.lost:
            raise link.lost

    def _report(self, error: OSError) -> None:
        now = time.monotonic()
        self.trouble = self._describe(error)
        if isinstance(error, ssl.SSLCertVerificationError):
            remedy = (
                "Ask the organiser for a new connection file"
                if self._address.certificate
                else "To trust its issuer, add ?ca=FILE to the URL"
            )
            self._fail(
                RefusedError(
                    f"the certificate of the broker at {self._address} is not trusted: "
                    f"{error.verify_message}. {remedy}"
                )
            )
        elif isinstance(error, DeniedError):
            self._refused_since = self._refused_since or now
            if now - self._refused_since >= self._patience:
                self._refuse(error)
        else:
            self._refused_since = None
            if self._reminded is None or now - self._reminded >= REMINDER_SECONDS:
                log.warning("waiting for the broker at %s (%s)", self._address, self.trouble)
                self._reminded = now

    def _refuse(self, error: OSError) -> None:
        who = f"the user {self._address.user!r}" if self._address.user else "a URL with no login"
        reason = self._describe(error)
        self._fail(RefusedError(f"the broker at {self._address} refused {who}: {reason}"))

    def _describe(self, error: OSError) -> str:
        text = error.strerror or str(error)
        # A broker's error may quote the frame that it refuses.
        return one_line(text.replace(f"passcode:{self._address.password}", "passcode:***"))


def _deliver_safely(deliver: Deliver, message: Message) -> None:
    try:
        deliver(message)
    except Exception:
        log.exception("a callback failed on a message from %s", message.destination)
