"""The ladder's main loop, which pairs the connected entrants until it is stopped."""

import logging
import secrets
import threading
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager, suppress
from datetime import UTC, datetime
from math import inf
from pathlib import Path

from vbattle_broker.transport import connect
from vbattle_contest import baselines
from vbattle_contest.folder import Contest, locked
from vbattle_contest.ladder.files import LadderFiles
from vbattle_contest.ladder.matchmaker import Matchmaker, Pair
from vbattle_contest.ladder.presence import PresenceTracker
from vbattle_contest.ladder.status import StatusWriter
from vbattle_contest.ladder.versions import VersionTracker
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
from vbattle_schemas.records.ladder import Forecast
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
_STATUS_SECONDS = 1.0
_LONGEST_REST_SECONDS = 1e9  # Its end must be a date.


def run_ladder(
    folder: Path, overrides: Sequence[str], rest_seconds: float, *, once: bool, fresh: bool
) -> tuple[Run, Round, list[Outcome]]:
    """Play a contest's ladder until Ctrl+C, or with `once` until all who are connected have met."""
    contest = Contest(folder)
    name = contest.settings.name
    scenario = ContestScenario(load_tournament(contest.scenario, overrides))

    def roster() -> list[str]:
        contest.refresh()
        built_in = map(baselines.faction_of, contest.settings.baselines)
        return [*(entrant.login for entrant in contest.entrants), *built_in]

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
            LadderFiles(contest.folder),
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
        files: LadderFiles,
        *,
        rest_seconds: float = REST_SECONDS,
        once: bool = False,
        fresh: bool = False,
    ) -> None:
        """`roster` gives the logins and baselines that may play. With `once`, none meet twice."""
        self._scenario, self._roster, self._transport = scenario, roster, transport
        self._files, self._once = files, once
        self.writer = _writer_for(store, f"{name[:90]} ladder", scenario, fresh)
        self.writer.run.status = "running"
        self._set_roster(roster())
        rest_seconds = min(rest_seconds, _LONGEST_REST_SECONDS)
        history = self.writer.outcomes()
        self._matchmaker = Matchmaker(self.writer.round, history, inf if once else rest_seconds)
        self._presence = PresenceTracker(transport)
        self._versions = VersionTracker(files, self.writer.run.key)
        played = {name for outcome in history for name in outcome.lineup} & self._logins
        self._status = StatusWriter(files, rest_seconds, played)
        self._connected: set[str] = set()
        self._next_number = self.writer.run.series
        self._timing = scenario.timing.model_copy(update={"misses": 1})

    def play(self, stop: threading.Event) -> None:
        """Play until `stop` is set. The pairings that are then in play are discarded."""
        started = last_active = roster_read = time.monotonic()
        status_written = -inf
        try:
            with PairingPool() as pool:
                while not stop.is_set():
                    self._transport.check()
                    if time.monotonic() > roster_read + _ROSTER_SECONDS:
                        self._read_roster()
                        roster_read = time.monotonic()
                    self._start_pairings(pool)
                    if time.monotonic() > status_written + _STATUS_SECONDS:
                        self._write_status(pool)
                        status_written = time.monotonic()
                    if len(pool) or not self._transport.is_up:
                        last_active = time.monotonic()
                    elif self._once and time.monotonic() > last_active + QUIET_SECONDS:
                        break
                    for pairing, error in pool.finished(_POLL_SECONDS):
                        self._finish_pairing(pairing, error)
        finally:
            self._status.write({}, is_running=False)
            self.writer.close("stopped", last_active - started)

    def _read_roster(self) -> None:
        try:
            if (names := set(self._roster())) != self._logins | self._baselines:
                self._set_roster(names)
        except VBattleError as error:
            log.warning("the entrants stay as they were: %s", error)

    def _set_roster(self, names: Collection[str]) -> None:
        built_in = set(filter(baselines.is_baseline, names))
        logins = set(names) - built_in
        self.writer.enrol([*sorted(logins), *sorted(built_in)])
        self._logins, self._baselines = logins, built_in

    def _start_pairings(self, pool: PairingPool) -> None:
        if self._transport.is_up:
            now, busy = time.monotonic(), pool.busy
            self._log_presence((self._presence.present() | busy) & self._logins)
            for name in self._connected - busy - self._matchmaker.new_versions:
                instance = self._presence.instances.get(name)
                if instance and self._versions.is_new(name, instance):
                    self._matchmaker.renewed(name, now)
            for pair in self._matchmaker.match(self._connected | self._baselines, busy, now):
                for name in pair:
                    self._presence.release(name)
                pool.start(self._make_pairing(pair))
        self._presence.poll(self._logins - pool.busy)

    def _log_presence(self, connected: set[str]) -> None:
        for name in sorted(connected ^ self._connected):
            log.info("%s %s", name, "is here" if name in connected else "is away")
        self._connected = connected

    def _write_status(self, pool: PairingPool) -> None:
        if not self._transport.is_up:
            self._status.write({}, broker_is_up=False)
            return
        now, playing = time.monotonic(), pool.opponents
        waiting = self._matchmaker.forecast(self._connected | self._baselines, playing, now)
        forecasts = {
            name: Forecast(wait="playing", opponent=playing[name])
            for name in self._connected.intersection(playing)
        }
        for name, (wait, opponent, at) in waiting.items():
            date = datetime.fromtimestamp(round(time.time() + at - now), UTC) if at > now else None
            forecasts[name] = Forecast(wait=wait, opponent=opponent, at=date)
        self._status.write(forecasts, self._matchmaker.new_versions)

    def _make_pairing(self, pair: Pair) -> Pairing:
        self._next_number += 1
        settings = PairingSettings(
            self._scenario.seat_entrants(pair, self._next_number, time=self._timing),
            self.writer.run.key,
            seed=secrets.randbits(63),  # Independent, so its replays reveal no later seed.
            join_seconds=JOIN_SECONDS,
            voids_unfinished=True,
            memories={name: self.writer.recall(name) for name in pair if name in self._logins},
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
            if not baselines.is_baseline(name):
                self._account_for(name, opponent, pairing, now)
        for replay in pairing.void_replays:
            self._files.write_void_replay(replay)
        self.writer.write_pairing(pairing)
        if pairing.batches:
            log.info("%s", describe(pairing))

    def _account_for(self, name: str, opponent: str, pairing: Pairing, now: float) -> None:
        """Record which version of an entrant's mind played a pairing, and whether it stayed."""
        self._presence.mark(name, name not in pairing.absent)
        has_failed = name in pairing.absent and not (pairing.is_complete or pairing.lost_broker)
        if has_failed and pairing.has_begun:
            log.info("%s has left its pairing with %s, and owes another", name, opponent)
            self._matchmaker.left(name, opponent, now)
        elif has_failed:
            log.info("%s said hello, but did not answer its first turn", name)
            self._matchmaker.back_off(name, now)
        if instance := pairing.instances.get(name):
            self._versions.played(name, instance, pairing.number, has_left=has_failed)
            self._presence.instances[name] = instance
            self._matchmaker.new_versions.discard(name)


def ladder_lock(folder: Path) -> AbstractContextManager[object]:
    """Take a contest's lock, since two ladders would take each other's replies."""
    return locked(folder / "ladder.lock", 0, f"a ladder is already running in {folder}")


def _writer_for(store: Store, name: str, scenario: ContestScenario, fresh: bool) -> RunWriter:
    """Return the writer of the latest ladder of this name, or of a new one."""
    ladders = (run for run in store.runs() if run.contest and run.contest.kind == "ladder")
    latest = None if fresh else next((run for run in ladders if run.name == name), None)
    # A ladder with no pairings has no results to mix, and perhaps too few factions to compare.
    changed = scenario.changes_since(latest.tournament) if latest and latest.series else []
    if latest and not changed:
        return RunWriter(store, scenario, latest)
    if latest:
        log.warning(
            "the scenario has changed in %s, so a new ladder starts. The old one is run %s",
            printable(", ".join(changed)),
            latest.key,
        )
    return RunWriter.begin(store, scenario, name, Round(kind="ladder", changed=changed))
