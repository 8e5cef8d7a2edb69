"""The ladder's main loop, which pairs the connected entrants until it is stopped."""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager, suppress
from math import inf
from pathlib import Path

from vbattle_broker.transport import connect
from vbattle_contest.folder import Contest, locked
from vbattle_contest.ladder.matchmaker import Matchmaker, Pair
from vbattle_contest.ladder.presence import PresenceTracker
from vbattle_contest.pairing import Pairing, PairingSettings
from vbattle_contest.pairing_pool import PairingPool
from vbattle_contest.run_writer import RunWriter
from vbattle_contest.scenario import ContestScenario
from vbattle_contest.shared_subscriptions import SharedSubscriptions
from vbattle_contest.standings import describe
from vbattle_recorder.store import Store
from vbattle_runner.tournament.loader import load_tournament
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.files.contests import Round
from vbattle_schemas.reading import printable
from vbattle_schemas.records.results import Outcome, Run

log = logging.getLogger(__name__)

REST_SECONDS = 900.0
"""The default time between two meetings of one pair."""
JOIN_SECONDS = 5.0
"""How long a pairing waits for its minds to say hello."""
QUIET_SECONDS = 3.0
"""A ladder that plays `once` waits this long for anyone else, before it ends."""
_POLL_SECONDS = 0.05
_ROSTER_SECONDS = 2.0


def run_ladder(
    folder: Path, overrides: Sequence[str], rest_seconds: float, *, once: bool, fresh: bool
) -> tuple[Run, Round, list[Outcome]]:
    """Play a contest's ladder until Ctrl+C, or with `once` until all who are connected have met."""
    contest = Contest(folder)
    name = contest.settings.name
    scenario = ContestScenario(load_tournament(contest.scenario, overrides))

    def roster() -> list[str]:
        contest.refresh()
        return [entrant.login for entrant in contest.entrants]

    # The channel warns of forfeits, which a ladder does not count.
    logging.getLogger("vbattle_broker.protocol.engine_side.channel").setLevel(logging.ERROR)
    with (
        ladder_lock(contest.folder),
        Store(contest.database_url).open() as store,
        SharedSubscriptions(connect(contest.broker_url, wait=False)) as transport,
    ):
        ladder = Ladder(
            name,
            scenario,
            roster,
            transport,
            store,
            rest_seconds=rest_seconds,
            once=once,
            fresh=fresh,
        )
        run = ladder.writer.run
        log.info("the ladder is run %s, and is calling the entrants", run.key)
        with suppress(KeyboardInterrupt):
            ladder.play(threading.Event())
        return run, ladder.writer.round, store.outcomes(run.key)


class Ladder:
    """A contest's ladder, stored as one run.

    It continues the database's latest ladder of this name, unless `fresh` is set or the scenario
    has changed. The results of different games are never mixed in one leaderboard.
    """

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
        latest = None if fresh else _run_to_continue(store, name, scenario)
        self.writer = (
            RunWriter(store, scenario, latest)
            if latest
            else RunWriter.begin(store, scenario, name, Round(kind="ladder"))
        )
        self.writer.run.status = "running"
        self._logins = set(roster())
        self.writer.enrol(sorted(self._logins))
        self._matchmaker = Matchmaker(
            self.writer.round, self.writer.outcomes(), inf if once else rest_seconds
        )
        self._presence = PresenceTracker(transport)
        self._connected: set[str] = set()
        self._next_number = self.writer.run.series
        self._timing = scenario.timing.model_copy(update={"misses": 1})

    def play(self, stop: threading.Event) -> None:
        """Play until `stop` is set. The pairings that are then in play are discarded."""
        started = last_active = roster_read = time.monotonic()
        try:
            with PairingPool() as pool:
                while not stop.is_set():
                    self._transport.check()
                    if time.monotonic() > roster_read + _ROSTER_SECONDS:
                        self._read_roster()
                        roster_read = time.monotonic()
                    self._start_pairings(pool)
                    if len(pool) or not self._transport.is_up:
                        last_active = time.monotonic()
                    elif self._once and time.monotonic() > last_active + QUIET_SECONDS:
                        break
                    for pairing, error in pool.finished(_POLL_SECONDS):
                        self._finish_pairing(pairing, error)
        finally:
            self.writer.close("stopped", last_active - started)

    def _read_roster(self) -> None:
        try:
            self._logins = set(self._roster())
        except VBattleError as error:
            log.warning("the entrants stay as they were: %s", error)
        if not self._logins.issubset(self.writer.run.factions):
            self.writer.enrol(sorted(self._logins))

    def _start_pairings(self, pool: PairingPool) -> None:
        if self._transport.is_up:
            connected = (self._presence.present() | pool.busy) & self._logins
            self._log_presence(connected)
            for pair in self._matchmaker.match(connected, pool.busy, time.monotonic()):
                for name in pair:
                    self._presence.release(name)
                pool.start(self._make_pairing(pair))
        self._presence.poll(self._logins - pool.busy)

    def _log_presence(self, connected: set[str]) -> None:
        for name in sorted(connected ^ self._connected):
            log.info("%s %s", name, "is here" if name in connected else "is away")
        self._connected = connected

    def _make_pairing(self, pair: Pair) -> Pairing:
        self._next_number += 1
        settings = PairingSettings(
            self._scenario.seat_entrants(pair, self._next_number, time=self._timing),
            self.writer.run.key,
            seed=secrets.randbits(63),  # Independent, so its replays reveal no later seed.
            join_seconds=JOIN_SECONDS,
            voids_unfinished=True,
            memories={name: self.writer.recall(name) for name in pair},
        )
        return Pairing(settings, self._transport)

    def _finish_pairing(self, pairing: Pairing, error: BaseException | None) -> None:
        now = time.monotonic()
        if error:  # The others play on, whatever went wrong with these two.
            self._transport.check()
            log.error("the pairing of %s and %s failed", *pairing.names, exc_info=error)
            for name in pairing.names:
                self._matchmaker.back_off(name, now)
            return
        if pairing.is_complete:
            self._matchmaker.met(pairing.names, pairing.number, now)
        for name, opponent in (pairing.names, pairing.names[::-1]):
            self._presence.mark(name, name not in pairing.absent)
            if pairing.is_complete or pairing.lost_broker or name not in pairing.absent:
                continue
            if pairing.has_begun:
                log.info("%s has left its pairing with %s, and owes another", name, opponent)
                self._matchmaker.left(name, opponent, now)
            else:
                log.info("%s said hello, but did not answer its first turn", name)
                self._matchmaker.back_off(name, now)
        self.writer.write_pairing(pairing)
        if pairing.batches:
            log.info("%s", describe(pairing))


def ladder_lock(folder: Path) -> AbstractContextManager[object]:
    """Take a contest's lock, since two ladders would take each other's replies."""
    return locked(folder / "ladder.lock", 0, f"a ladder is already running in {folder}")


def _run_to_continue(store: Store, name: str, scenario: ContestScenario) -> Run | None:
    ladders = (run for run in store.runs() if run.contest and run.contest.kind == "ladder")
    latest = next((run for run in ladders if run.name == name), None)
    # A ladder with no pairings has no results to mix, and perhaps too few factions to compare.
    if latest and latest.series and (changed := scenario.changes_since(latest.tournament)):
        log.warning(
            "the scenario has changed in %s, so a new ladder starts. The old one is run %s",
            printable(", ".join(changed)),
            latest.key,
        )
        return None
    return latest
