"""Streams one battle of a run at a time, at the pace that its viewers set.

While nobody watches, the driver has no watcher, and all that runs is one status a second.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from time import monotonic
from typing import Literal, Self

from vbattle_broker.live import EVERY_RUN, read_request
from vbattle_broker.transport import BrokerError, Message, Subscription, Transport
from vbattle_runner.live.human import HUMAN
from vbattle_runner.live.publisher import Publisher
from vbattle_runner.live.viewer_leases import ViewerLeases
from vbattle_runner.live.watched_battle import WatchedBattle
from vbattle_runner.play.driver import Driver
from vbattle_runner.play.lane import Lane
from vbattle_runner.play.series import Series
from vbattle_runner.tournament_runner import TournamentRunner
from vbattle_schemas.events import RULES_VERSION
from vbattle_schemas.messages import live

CURTAIN_SECONDS = 3.0
"""A paced battle's end stays on show for this long at the watchable speed, and less when faster."""

_MOST_LISTED = 12
_NEWS_SECONDS = 0.05
_SNAPSHOT_SECONDS = 0.25
_LONGEST_INTERVAL_SECONDS = 60


class Broadcast:
    """Set `TournamentRunner.on_series` to its `watch`, and play the run inside a `with` block.

    Battles are read only on the engine's thread. One lock covers all else.
    """

    def __init__(self, running: TournamentRunner, transport: Transport) -> None:
        self.leases = ViewerLeases(rate=running.loaded.tournament.clock)
        self.phase: Literal["tournament", "exhibition", "over"] = "tournament"
        self._record = running.record
        self._factions = running.loaded.tournament.factions
        self._humans = {r.faction for r in running.roles.all if r.spec.use == HUMAN}
        self._transport = transport
        self._subscriptions: list[Subscription] = []
        self._announcer = Publisher(transport, self._pulse)
        self._changed = threading.Condition()
        self._driver: Driver | None = None
        self._series = 0
        self._feature: WatchedBattle | None = None
        self._prompt: live.Prompt | None = None
        self._prompts = 0
        self._answer: live.Answer | None = None
        self._news_due = self._snapshot_due = self._sample_due = 0.0

    def __enter__(self) -> Self:
        for run in (self._record.key, EVERY_RUN):
            topic = self._transport.destinations.live("requests", run)
            self._subscriptions.append(self._transport.subscribe(topic, self._hear))
        self._announcer.start()
        return self

    def __exit__(self, *exception: object) -> None:
        with self._changed:
            self.phase, self._driver, self._prompt = "over", None, None
            self._announcer.post(self._status())
        self._announcer.close()
        with suppress(BrokerError):
            for subscription in self._subscriptions:
                self._transport.unsubscribe(subscription)

    def watch(self, series: Series) -> None:
        with self._changed:
            self._driver, self._series, self._feature = series.driver, series.number, None
            self._arm()

    def ask(self, prompt: live.Prompt) -> list[live.GivenOrder]:
        """Put a decision in the run's only lane to a person, and wait for as long as it takes."""
        with self._off_the_clock() as driver:
            lane = driver.lanes[0]
            assert lane is not None
            feature = self._feature = self._feature or WatchedBattle(lane)
            driver.watcher = self._advanced
            self._prompts += 1
            self._prompt, self._answer = prompt.model_copy(update={"id": self._prompts}), None
            self._publish(feature)
            while self._answer is None:
                self._wait(feature, live.PULSE_SECONDS)
            self._prompt = None
            feature.seconds_ahead(None)  # Thinking earns no ticks: the next ones must be seen too.
            return self._answer.orders

    # On other threads

    def _hear(self, message: Message) -> None:
        request = read_request(message.body)
        if request is None:
            return
        with self._changed:
            before = self._pace()
            if isinstance(request, live.FromViewer):
                self.leases.hear(request)
            if isinstance(request, live.Answer) and request.prompt == self._prompts:
                self._answer = self._answer or request
            if isinstance(request, live.ListRuns) or self._pace() != before:
                self._announcer.post(self._status())
            self._arm()

    def _pulse(self) -> None:
        with self._changed:
            self.leases.drop_the_silent()
            self._announcer.post(self._status())
            if self.leases.viewers:
                self._announcer.post(live.Events(run=self._record.key, seq=0, prompt=self._prompt))
            self._arm()

    def _arm(self) -> None:
        if self._driver is not None and self._wants_a_battle():
            self._driver.watcher = self._advanced
        self._changed.notify_all()

    def _wants_a_battle(self) -> bool:
        """At full speed, viewers get a sample: one battle in the time that it takes to watch."""
        leases = self.leases
        is_due = leases.wants_snapshot or monotonic() >= self._sample_due
        return leases.holds_back or (leases.viewers > 0 and is_due)

    def _pace(self) -> tuple[float | None, bool, int]:
        return self.leases.speed, self.leases.paused, self.leases.controllers

    def _status(self) -> live.Status:
        shown = self._feature.lane if self._feature else None
        others = self._driver.lanes if self._driver else []
        lanes = filter(None, [shown, *(lane for lane in others if lane is not shown)])
        return live.Status(
            run=self._record.key,
            name=self._record.name,
            phase=self.phase,
            battles=[self._flight(lane) for lane in islice(lanes, _MOST_LISTED)],
            speed=self.leases.speed,
            paused=self.leases.paused,
            viewers=self.leases.viewers,
            controllers=self.leases.controllers,
        )

    def _flight(self, lane: Lane) -> live.Flight:
        factions = [side.faction for side in lane.battle.setup.sides]
        tick = lane.battle.tick
        return live.Flight(series=self._series, number=lane.number, factions=factions, tick=tick)

    # On the engine's thread

    def _advanced(self, lane: Lane) -> None:
        if self._feature is not None and self._feature.lane is not lane:
            return
        if self._feature is None and lane.battle.over:
            return
        with self._off_the_clock() as driver:
            leases = self.leases
            is_watched = leases.viewers > 0 or leases.holds_back
            if not (is_watched if self._feature else self._wants_a_battle()):
                self._feature = driver.watcher = None
                return
            feature = self._feature = self._feature or WatchedBattle(lane)
            is_held = leases.paused or leases.brake is not None
            if feature.is_over or is_held or monotonic() >= self._news_due:
                self._publish(feature)
            feature = self._hold(driver, feature)
            if feature.is_over:
                self._drop_curtain(feature)

    @contextmanager
    def _off_the_clock(self) -> Iterator[Driver]:
        """Time spent here counts against no battle's `stop.seconds`."""
        started, driver = monotonic(), self._driver
        assert driver is not None
        with self._changed:
            yield driver
            if self.leases.holds_back:
                driver.end_slice()  # Its length was chosen for full speed, and results wait on it.
        seconds = monotonic() - started
        for lane in filter(None, driver.lanes):
            lane.deadline += seconds

    def _hold(self, driver: Driver, feature: WatchedBattle) -> WatchedBattle:
        """Wait until the battle's tick is due. Its events are already out, to be animated."""
        leases = self.leases
        while True:
            if not feature.is_over:
                feature = self._turn(driver, feature)
            ahead = feature.seconds_ahead(leases.brake)
            if leases.steps:
                leases.steps -= 1
                return feature
            if not leases.paused and ahead <= 0:
                return feature
            self._wait(feature, live.PULSE_SECONDS if leases.paused else ahead)

    def _turn(self, driver: Driver, feature: WatchedBattle) -> WatchedBattle:
        """Go over to the battle that a viewer has asked for, if it is still in flight."""
        wanted, self.leases.wanted_battle = self.leases.wanted_battle, None
        for lane in filter(None, driver.lanes if wanted is not None else ()):
            if lane.number == wanted and lane is not feature.lane:
                feature = self._feature = WatchedBattle(lane)
                self._publish(feature)
        return feature

    def _drop_curtain(self, feature: WatchedBattle) -> None:
        ended = monotonic()
        while speed := self.leases.speed:
            left = ended + CURTAIN_SECONDS * min(1, live.WATCHABLE_SPEED / speed) - monotonic()
            if left <= 0 or self.leases.paused:
                break
            self._changed.wait(left)
        viewing = (feature.tick - feature.first_tick) / live.WATCHABLE_SPEED + CURTAIN_SECONDS
        self._sample_due = monotonic() + min(viewing, _LONGEST_INTERVAL_SECONDS)
        self._feature = None

    def _wait(self, feature: WatchedBattle, seconds: float) -> None:
        self._changed.wait(min(seconds, live.PULSE_SECONDS))
        if self.leases.wants_snapshot or not feature.is_streamed:
            self._publish(feature)

    def _publish(self, feature: WatchedBattle) -> None:
        if not self.leases.viewers:
            feature.is_streamed = False
            return
        now = monotonic()
        self._news_due = now + _NEWS_SECONDS
        if feature.is_streamed:
            events, notes = feature.news()
            self._announcer.post(
                live.Events(
                    run=self._record.key,
                    seq=0,
                    events=events,
                    tick=feature.tick,
                    notes=notes,
                    prompt=self._prompt,
                )
            )
        is_asked = self.leases.wants_snapshot and now >= self._snapshot_due
        if (is_asked or not feature.is_streamed) and not feature.is_over:
            self.leases.wants_snapshot = False
            self._snapshot_due = now + _SNAPSHOT_SECONDS
            self._announcer.post(self._snapshot(feature))

    def _snapshot(self, feature: WatchedBattle) -> live.Snapshot:
        setup = feature.lane.battle.setup
        factions = [side.faction for side in setup.sides]
        humans = [side for side, faction in enumerate(factions) if faction in self._humans]
        return live.Snapshot(
            run=self._record.key,
            seq=0,
            repeats=feature.is_streamed,
            series=self._series,
            number=feature.lane.number,
            rules_version=RULES_VERSION,
            setup=setup,
            minds=[self._factions[faction].mind.label for faction in factions],
            humans=humans,
            events=feature.snapshot(with_history=bool(humans and setup.delay)),
            tick=feature.tick,
            notes=feature.plans(),
            prompt=self._prompt,
        )
