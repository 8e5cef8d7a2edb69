"""A round robin of submissions, which are run here from frozen copies."""

import logging
import secrets
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from vbattle_contest.grading.submissions import SubmissionRun
from vbattle_contest.pairing import Pairing, PairingTerms
from vbattle_contest.pairing_pool import PairingPool
from vbattle_contest.run_writer import RunWriter
from vbattle_contest.scenario import ContestScenario
from vbattle_contest.shared_subscriptions import SharedSubscriptions
from vbattle_contest.standings import describe
from vbattle_recorder.store import Store
from vbattle_schemas import codes
from vbattle_schemas.closing import Closing
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.events import COLUMNS
from vbattle_schemas.files.army import Limits, MindSpec
from vbattle_schemas.files.contests import Round, commitment_to
from vbattle_schemas.reading import printable
from vbattle_schemas.records.results import Replay
from vbattle_world.seeds import derive_seed

log = logging.getLogger(__name__)

START_SECONDS = 120.0
_TRIAL_BATTLES = 2
_SPARRING_PARTNER = "(trial)"
_TICK_SECONDS = 0.25
_KIND, _ACTOR = map(COLUMNS.index, ("kind", "actor"))

Lineup = tuple[str, ...]


class GradedRound(Closing):
    """Call `freeze`, `try_out` and `play`. On exit the programs stop, and their logs are kept."""

    def __init__(
        self,
        name: str,
        scenario: ContestScenario,
        store: Store,
        logs: Path,
        *,
        secret: str | None = None,
        jobs: int = 1,
        start_seconds: float = START_SECONDS,
    ) -> None:
        """At most `jobs` pairings play at once, since all the minds share this machine."""
        super().__init__()
        # It is written nowhere before the end, since a command can read whatever we can.
        self._secret = secret or secrets.token_hex(16)
        round = Round(kind="graded", commitment=commitment_to(self._secret))
        self.ledger = RunWriter.begin(store, scenario, name, round)
        self.logs = logs / self.ledger.run.key
        self._scenario, self._jobs, self._start_seconds = scenario, jobs, start_seconds
        self._entries: dict[str, SubmissionRun] = {}
        self._started = time.monotonic()

    def freeze(self, folders: Mapping[str, Path], limits: Limits, images_only: bool) -> None:
        """Copy every folder before any is run, and publish their hashes and the commitment."""
        self.resources.callback(self._reveal)
        for login, folder in sorted(folders.items()):
            scratch = TemporaryDirectory(prefix="vbattle-", ignore_cleanup_errors=True)
            entry = SubmissionRun(
                login, Path(self.resources.enter_context(scratch)), self.logs / f"{login}.log"
            )
            self.resources.callback(entry.close)
            self._entries[login] = entry
            self.ledger.round.submissions.append(entry.record)
            try:
                entry.freeze(folder, limits, images_only)
            except InputError as error:
                self._skip(entry, str(error))
        self.ledger.enrol(self._playing())

    def try_out(
        self, transport: SharedSubscriptions, settings: Callable[[str], Mapping[str, str]]
    ) -> None:
        """Start each with its login's `settings`. Skip those that cannot play a short trial."""

        def arrange(lineup: Lineup) -> Pairing | None:
            entry = self._entries[lineup[0]]
            try:
                entry.start(settings(entry.login))
            except InputError as error:
                self._skip(entry, str(error))
                return None
            minds = {entry.login: MindSpec(remote=entry.login)}
            minds[_SPARRING_PARTNER] = MindSpec(use="random")
            loaded = self._scenario.seat(minds, battles=_TRIAL_BATTLES, replays=_TRIAL_BATTLES)
            # The same dice for all, which have nothing to do with the round's.
            terms = PairingTerms(
                loaded, "trial", 0, self._start_seconds, False, is_dead=self._is_dead
            )
            return Pairing(terms, transport)

        self._hold([(login,) for login in self._playing()], arrange, self._judge_trial)
        self.ledger.run.factions = []
        self.ledger.enrol(self._playing())

    def play(self, transport: SharedSubscriptions) -> None:
        logins = self._playing()
        if len(logins) < 2:
            raise VBattleError(f"fewer than two submissions can play: see {self.logs}")
        numbers: dict[Lineup, int] = {pair: n for n, pair in enumerate(combinations(logins, 2))}
        self.ledger.run.series = len(numbers)
        digests: list[int] = []

        def arrange(pair: Lineup) -> Pairing:
            for login in pair:
                self._entries[login].revive()
            minds = {login: MindSpec(remote=login) for login in pair}
            terms = PairingTerms(
                self._scenario.seat(minds, numbers[pair] + 1),
                self.ledger.run.key,
                seed=pairing_seed(self._secret, pair),
                join_seconds=self._start_seconds,
                forgiving=False,
                is_dead=self._is_dead,
            )
            return Pairing(terms, transport)

        def on_finished(pairing: Pairing) -> None:
            self.ledger.enter(pairing)
            digests.append(pairing.batches[0].digest)
            log.info("%d of %d: %s", len(digests), len(numbers), describe(pairing))
            for login in sorted(pairing.absent):
                entry = self._entries[login]
                news = f"{entry.fate()} in pairing {pairing.number}, and forfeited battles."
                log.warning("%s %s", login, news)
                entry.stop(f"It {news}")

        self._hold(numbers, arrange, on_finished)
        self.ledger.run.digest = f"{sum(digests) % 2**64:016x}"

    def _hold(
        self,
        lineups: Iterable[Lineup],
        arrange: Callable[[Lineup], Pairing | None],
        on_finished: Callable[[Pairing], None],
    ) -> None:
        """Whoever has most left to play goes first, so that it is not left alone at the end."""
        waiting = list(lineups)
        with PairingPool() as pool:
            while waiting or len(pool):
                busy, left = pool.busy, Counter(name for each in waiting for name in each)
                ready = [each for each in waiting if busy.isdisjoint(each)]
                if ready and len(pool) < self._jobs:
                    lineup = max(ready, key=lambda each: max(left[name] for name in each))
                    waiting.remove(lineup)
                    if pairing := arrange(lineup):
                        pool.start(pairing)
                else:
                    for pairing, error in pool.finished(_TICK_SECONDS):
                        if error:
                            raise error
                        on_finished(pairing)

    def _judge_trial(self, pairing: Pairing) -> None:
        entry = self._entries[pairing.names[0]]
        faults = [f for batch in pairing.batches for f in batch.faults if f.faction == entry.login]
        faults = [fault for fault in faults if fault.kind != "late"]
        example = f" Its first fault: {faults[0].message}" if faults else ""
        if pairing.absent:
            self._skip(entry, f"it {entry.fate()} before its trial was over.{example}")
        elif faults and not _has_acted(entry.login, pairing.batches[0].replays):
            self._skip(entry, f"it gave no valid order in its trial.{example}")

    def _skip(self, entry: SubmissionRun, reason: str) -> None:
        entry.record.skipped = True
        entry.stop(f"Skipped: {reason}")
        log.warning("%s is skipped: %s", entry.login, printable(reason.partition("\n")[0]))

    def _playing(self) -> list[str]:
        return [login for login, entry in self._entries.items() if not entry.record.skipped]

    def _is_dead(self, login: str) -> bool:
        return self._entries[login].is_dead

    def _reveal(self) -> None:
        self.ledger.round.secret = self._secret
        seconds = time.monotonic() - self._started
        self.ledger.close("finished" if self.ledger.run.digest else "stopped", seconds)


def _has_acted(login: str, replays: list[Replay]) -> bool:
    """Whether its warriors declared more actions than the waits that stand in for its faults."""
    balance = 0
    for replay in replays:
        setup, events = replay.setup, replay.events
        own = [i for i, seat in enumerate(setup.seats) if setup.sides[seat.side].faction == login]
        kinds = events[np.isin(events[:, _ACTOR], own), _KIND]
        balance += int((kinds == codes.DECLARE).sum() - (kinds == codes.REFUSE).sum())
    return balance > 0


def pairing_seed(secret: str, pair: Lineup) -> int:
    """It tells nothing of the secret, so a finished pairing's replays may carry it."""
    return derive_seed("pairing", secret, *pair) >> 1
