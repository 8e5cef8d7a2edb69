"""A graded round: a round robin of submissions, which run on this machine from frozen copies."""

import logging
import os
import secrets
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from vbattle_broker.endpoint.server import StompEndpoint
from vbattle_contest.folder import Contest
from vbattle_contest.grading.submissions import SubmissionRun, find_folders
from vbattle_contest.pairing import Pairing, PairingSettings
from vbattle_contest.pairing_pool import PairingPool
from vbattle_contest.run_writer import RunWriter
from vbattle_contest.scenario import ContestScenario
from vbattle_contest.standings import describe
from vbattle_recorder.store import Store
from vbattle_runner.tournament.loader import load_tournament
from vbattle_schemas import codes
from vbattle_schemas.closing import Closing
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.events import COLUMNS
from vbattle_schemas.files.army import Limits, MindSpec
from vbattle_schemas.files.contests import Round, commitment_to
from vbattle_schemas.reading import printable
from vbattle_schemas.records.results import Outcome, Replay
from vbattle_world.seeds import derive_seed

log = logging.getLogger(__name__)

_SCREENING_BATTLES = 2
_SCREENING_OPPONENT = "(trial)"
_POLL_SECONDS = 0.25
_KIND, _ACTOR = map(COLUMNS.index, ("kind", "actor"))

Logins = tuple[str, ...]
"""The entrants in one pairing: two, or one while it is screened."""


class GradedRound(Closing):
    """One graded round, stored as one run.

    Call `play`. Closing it stops the submissions, keeps their logs and
    reveals the secret seed.
    """

    def __init__(
        self,
        contest: Contest,
        submissions: Path,
        overrides: Sequence[str],
        secret: str | None,
        jobs: int | None,
        start_seconds: float,
    ) -> None:
        """At most `jobs` pairings play at once, since all the minds share this machine.

        Raises InputError unless the scenario suits a contest, and two entrants have submitted.
        """
        super().__init__()
        self._scenario = ContestScenario(load_tournament(contest.scenario, overrides))
        self._folders = find_folders(submissions, contest.settings.entrants)
        if len(self._folders) < 2:
            raise InputError(f"{submissions} must hold a folder for each of at least two entrants.")
        # New logins, since with the contest's an entrant could answer in place of their submission.
        self._endpoint = self.resources.enter_context(StompEndpoint(is_contest=True))
        contest.make_database_file()
        store = self.resources.enter_context(Store(contest.database_url).open())
        # It is written nowhere before the end, since a submitted command can read our files.
        self._secret = secret or secrets.token_hex(16)
        round = Round(kind="graded", commitment=commitment_to(self._secret))
        name = f"{contest.settings.name[:80]} graded round"
        self.writer = RunWriter.begin(store, self._scenario, name, round)
        self.logs = contest.folder / "logs" / self.writer.run.key
        self._jobs, self._start_seconds = jobs or max((os.cpu_count() or 1) // 2, 1), start_seconds
        self._submissions: dict[str, SubmissionRun] = {}
        self._started = time.monotonic()

    def play(self, limits: Limits, images_only: bool) -> list[Outcome]:
        """Play and store the round. Raises VBattleError if fewer than two submissions can play."""
        self._freeze(limits, images_only)
        self._screen()
        self._play_round_robin()
        return self.writer.outcomes()

    def _freeze(self, limits: Limits, images_only: bool) -> None:
        """Copy every folder before any is run, and publish their hashes and the commitment."""
        writer = self.writer
        self.resources.callback(self._reveal_and_close)
        for login, folder in sorted(self._folders.items()):
            temporary = TemporaryDirectory(prefix="vbattle-", ignore_cleanup_errors=True)
            submission = SubmissionRun(
                login, Path(self.resources.enter_context(temporary)), self.logs / f"{login}.log"
            )
            self.resources.callback(submission.stop)
            self._submissions[login] = submission
            writer.round.submissions.append(submission.record)
            try:
                submission.freeze(folder, limits, images_only)
            except InputError as error:
                self._skip(submission, str(error))
        writer.enrol(self._playing())
        log.info("round %s: its seed's SHA-256 is %s", writer.run.key, writer.round.commitment)

    def _screen(self) -> None:
        """Start each submission, and skip any that cannot play a few battles against `random`."""

        def make_pairing(logins: Logins) -> Pairing | None:
            submission = self._submissions[logins[0]]
            try:
                submission.start(self._endpoint.settings_for(submission.login))
            except InputError as error:
                self._skip(submission, str(error))
                return None
            minds = {submission.login: MindSpec(remote=submission.login)}
            minds[_SCREENING_OPPONENT] = MindSpec(use="random")
            loaded = self._scenario.seat(
                minds, battles=_SCREENING_BATTLES, replays=_SCREENING_BATTLES
            )
            # All get the same seed, which is unrelated to the round's.
            settings = PairingSettings(
                loaded, "trial", 0, self._start_seconds, False, is_dead=self._is_dead
            )
            return Pairing(settings, self._endpoint)

        self._play_all([(login,) for login in self._playing()], make_pairing, self._skip_if_broken)
        self.writer.run.factions = []
        self.writer.enrol(self._playing())

    def _play_round_robin(self) -> None:
        logins = self._playing()
        if len(logins) < 2:
            raise VBattleError(f"fewer than two submissions can play: see {self.logs}")
        numbers: dict[Logins, int] = {pair: n for n, pair in enumerate(combinations(logins, 2))}
        self.writer.run.series = len(numbers)
        digests: list[int] = []

        def make_pairing(pair: Logins) -> Pairing:
            for login in pair:
                self._submissions[login].restart_if_dead()
            settings = PairingSettings(
                self._scenario.seat_entrants(pair, numbers[pair] + 1),
                self.writer.run.key,
                seed=pairing_seed(self._secret, pair),
                join_seconds=self._start_seconds,
                voids_unfinished=False,
                is_dead=self._is_dead,
            )
            return Pairing(settings, self._endpoint)

        def on_finished(pairing: Pairing) -> None:
            self.writer.write_pairing(pairing)
            digests.append(pairing.batches[0].digest)
            log.info("%d of %d: %s", len(digests), len(numbers), describe(pairing))
            for login in sorted(pairing.absent):
                submission = self._submissions[login]
                cause = submission.absence_cause()
                message = f"{cause} in pairing {pairing.number}, and forfeited battles."
                log.warning("%s %s", login, message)
                submission.stop(f"It {message}")

        self._play_all(numbers, make_pairing, on_finished)
        self.writer.run.digest = f"{sum(digests) % 2**64:016x}"

    def _play_all(
        self,
        groups: Iterable[Logins],
        make_pairing: Callable[[Logins], Pairing | None],
        on_finished: Callable[[Pairing], None],
    ) -> None:
        """Play a pairing for each group, with no entrant in two at once.

        The entrant with most left to play goes first, so that it is not left alone at the end.
        """
        waiting = list(groups)
        with PairingPool() as pool:
            while waiting or len(pool):
                busy, remaining = pool.busy, Counter(name for each in waiting for name in each)
                ready = [each for each in waiting if busy.isdisjoint(each)]
                if ready and len(pool) < self._jobs:
                    logins = max(ready, key=lambda each: max(remaining[name] for name in each))
                    waiting.remove(logins)
                    if pairing := make_pairing(logins):
                        pool.start(pairing)
                else:
                    for pairing, error in pool.finished(_POLL_SECONDS):
                        if error:
                            raise error
                        on_finished(pairing)

    def _skip_if_broken(self, pairing: Pairing) -> None:
        submission = self._submissions[pairing.names[0]]
        login = submission.login
        faults = [fault for batch in pairing.batches for fault in batch.faults]
        faults = [fault for fault in faults if fault.faction == login and fault.kind != "late"]
        example = f" Its first fault: {faults[0].message}" if faults else ""
        if pairing.absent:
            cause = submission.absence_cause()
            self._skip(submission, f"it {cause} before its test battles were over.{example}")
        elif faults and not _has_acted(login, pairing.batches[0].replays):
            self._skip(submission, f"it gave no valid order in its test battles.{example}")

    def _skip(self, submission: SubmissionRun, reason: str) -> None:
        submission.record.skipped = True
        submission.stop(f"Skipped: {reason}")
        log.warning("%s is skipped: %s", submission.login, printable(reason.partition("\n")[0]))

    def _playing(self) -> list[str]:
        return [login for login, each in self._submissions.items() if not each.record.skipped]

    def _is_dead(self, login: str) -> bool:
        return self._submissions[login].is_dead

    def _reveal_and_close(self) -> None:
        self.writer.round.secret = self._secret
        seconds = time.monotonic() - self._started
        self.writer.close("finished" if self.writer.run.digest else "stopped", seconds)


def _has_acted(login: str, replays: list[Replay]) -> bool:
    """Whether its warriors declared more actions than the waits that stand in for its faults."""
    balance = 0
    for replay in replays:
        setup, events = replay.setup, replay.events
        own = [i for i, seat in enumerate(setup.seats) if setup.sides[seat.side].faction == login]
        kinds = events[np.isin(events[:, _ACTOR], own), _KIND]
        balance += int((kinds == codes.DECLARE).sum() - (kinds == codes.REFUSE).sum())
    return balance > 0


def pairing_seed(secret: str, pair: Logins) -> int:
    """Return a pairing's seed. It reveals nothing of the secret, so replays may carry it."""
    return derive_seed("pairing", secret, *pair) >> 1
