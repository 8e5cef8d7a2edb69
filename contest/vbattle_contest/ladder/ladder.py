"""Pairs whoever is connected, for as long as it runs."""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from math import inf
from pathlib import Path

from vbattle_contest.folder import locked
from vbattle_contest.ladder.matchmaker import Matchmaker, Pair
from vbattle_contest.ladder.presence import PresenceTracker
from vbattle_contest.pairing import Pairing, PairingTerms
from vbattle_contest.pairing_pool import PairingPool
from vbattle_contest.run_writer import RunWriter
from vbattle_contest.scenario import ContestScenario
from vbattle_contest.shared_subscriptions import SharedSubscriptions
from vbattle_contest.standings import describe
from vbattle_recorder.store import Store
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.files.army import MindSpec
from vbattle_schemas.files.contests import Round

log = logging.getLogger(__name__)

REST_SECONDS = 900.0
JOIN_SECONDS = 5.0
QUIET_SECONDS = 3.0
"""A ladder that plays `once` waits this long for anyone else, before it ends."""
_TICK_SECONDS = 0.05
_ROSTER_SECONDS = 2.0


class Ladder:
    """Continues the database's latest ladder of this name, unless it is to be `fresh`."""

    def __init__(
        self,
        name: str,
        scenario: ContestScenario,
        roster: Callable[[], Collection[str]],
        transport: SharedSubscriptions,
        store: Store,
        *,
        rest_seconds: float = REST_SECONDS,
        once: bool = False,
        fresh: bool = False,
    ) -> None:
        """`roster` gives the logins that may play now. With `once`, no pair meets twice."""
        self._scenario, self._roster, self._transport = scenario, roster, transport
        self._once = once
        name = f"{name[:90]} ladder"
        runs = (run for run in store.runs() if run.contest and run.contest.kind == "ladder")
        latest = None if fresh else next((run for run in runs if run.name == name), None)
        self.ledger = (
            RunWriter(store, scenario, latest)
            if latest
            else RunWriter.begin(store, scenario, name, Round(kind="ladder"))
        )
        self.ledger.run.status = "running"
        self._names = set(roster())
        self.ledger.enrol(sorted(self._names))
        self._matchmaker = Matchmaker(
            self.ledger.round, self.ledger.outcomes(), inf if once else rest_seconds
        )
        self._lobby = PresenceTracker(transport)
        self._connected: set[str] = set()
        self._next_number = self.ledger.run.series
        self._timing = scenario.timing.model_copy(update={"misses": 1})

    def play(self, stop: threading.Event) -> None:
        """Until it is stopped. The pairings that are then in play leave no trace."""
        started = last_active = roster_read = time.monotonic()
        try:
            with PairingPool() as pool:
                while not stop.is_set():
                    self._transport.check()
                    if time.monotonic() > roster_read + _ROSTER_SECONDS:
                        self._read_roster()
                        roster_read = time.monotonic()
                    self._fill(pool)
                    if len(pool) or not self._transport.is_up:
                        last_active = time.monotonic()
                    elif self._once and time.monotonic() > last_active + QUIET_SECONDS:
                        break
                    for pairing, error in pool.finished(_TICK_SECONDS):
                        self._settle(pairing, error)
        finally:
            self.ledger.close("stopped", last_active - started)

    def _read_roster(self) -> None:
        try:
            self._names = set(self._roster())
        except VBattleError as error:
            log.warning("the entrants stay as they were: %s", error)
        if not self._names.issubset(self.ledger.run.factions):
            self.ledger.enrol(sorted(self._names))

    def _fill(self, pool: PairingPool) -> None:
        if self._transport.is_up:
            connected = (self._lobby.present() | pool.busy) & self._names
            self._announce(connected)
            for pair in self._matchmaker.match(connected, pool.busy, time.monotonic()):
                for name in pair:
                    self._lobby.release(name)
                pool.start(self._arrange(pair))
        self._lobby.hold(self._names - pool.busy)

    def _announce(self, connected: set[str]) -> None:
        for name in sorted(connected ^ self._connected):
            log.info("%s %s", name, "is here" if name in connected else "is away")
        self._connected = connected

    def _arrange(self, pair: Pair) -> Pairing:
        self._next_number += 1
        minds = {name: MindSpec(remote=name) for name in pair}
        terms = PairingTerms(
            self._scenario.seat(minds, self._next_number, time=self._timing),
            self.ledger.run.key,
            seed=secrets.randbits(63),  # Its own, so that its replays give no later dice away.
            join_seconds=JOIN_SECONDS,
            forgiving=True,
            memories={name: self.ledger.recall(name) for name in pair},
        )
        return Pairing(terms, self._transport)

    def _settle(self, pairing: Pairing, error: BaseException | None) -> None:
        now = time.monotonic()
        if error:  # The others play on, whatever went wrong with these two.
            self._transport.check()
            log.error("the pairing of %s and %s failed", *pairing.names, exc_info=error)
            for name in pairing.names:
                self._matchmaker.bench(name, now)
            return
        if pairing.is_complete:
            self._matchmaker.met(pairing.names, pairing.number, now)
        for name, opponent in (pairing.names, pairing.names[::-1]):
            self._lobby.mark(name, name not in pairing.absent)
            if pairing.is_complete or pairing.lost_broker or name not in pairing.absent:
                continue
            if pairing.has_begun:
                log.info("%s has left its pairing with %s, and owes another", name, opponent)
                self._matchmaker.left(name, opponent, now)
            else:
                log.info("%s said hello, but did not answer its first turn", name)
                self._matchmaker.bench(name, now)
        self.ledger.enter(pairing)
        if pairing.batches:
            log.info("%s", describe(pairing))


@contextmanager
def only_ladder(folder: Path) -> Iterator[None]:
    """Hold a contest's lock, since two ladders would take each other's replies."""
    with locked(folder / "ladder.lock", 0, f"a ladder is already running in {folder}"):
        yield
