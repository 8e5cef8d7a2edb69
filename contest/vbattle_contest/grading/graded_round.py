"""A graded round: a round robin of submissions, which run on this machine from frozen copies."""

import logging
import os
import shutil
import time
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np

from vbattle_broker.endpoint.server import StompEndpoint
from vbattle_contest.folder import Contest, locked
from vbattle_contest.grading.manifest import mind_of
from vbattle_contest.grading.round_start import FrozenRound
from vbattle_contest.grading.submissions import SubmissionRun
from vbattle_contest.pairing import Pairing, PairingSettings
from vbattle_contest.pairing_pool import PairingPool
from vbattle_contest.standings import describe
from vbattle_launch.process import MissingProgramError
from vbattle_launch.sandbox import Sandbox
from vbattle_recorder.store import Store
from vbattle_schemas import codes
from vbattle_schemas.closing import Closing
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.events import COLUMNS
from vbattle_schemas.files.army import Limits, MindSpec
from vbattle_schemas.files.contests import Submission
from vbattle_schemas.reading import printable
from vbattle_schemas.records.results import BattleFilter, Outcome, Replay
from vbattle_world.seeds import derive_seed

log = logging.getLogger(__name__)

_SCREENING_BATTLES = 2
_SCREENING_OPPONENT = "(trial)"
_POLL_SECONDS = 0.25
_LONGEST_REASON = 1000
_KIND, _ACTOR = map(COLUMNS.index, ("kind", "actor"))

Logins = tuple[str, ...]
"""The entrants in one pairing: two, or one while it is screened."""


class Confinement(NamedTuple):
    """How the submissions that are commands are kept from the organiser's files."""

    is_trusted: bool = False
    """Whether they run with no sandbox."""
    hidden: Sequence[Path] = ()
    """Private paths, besides the contest's own."""
    shared: Sequence[Path] = ()
    """Further paths that they may read."""


class GradedRound(Closing):
    """One sitting of a graded round, which is stored as one run.

    Call `play`. Closing it stops the submissions, and keeps their logs.
    """

    def __init__(
        self,
        contest: Contest,
        store: Store,
        frozen: FrozenRound,
        jobs: int | None,
        start_seconds: float,
    ) -> None:
        """At most `jobs` pairings play at once, since all the minds share this machine."""
        super().__init__()
        self._contest, self._store = contest, store
        self._scenario, self.writer, self._files, self.state, self._is_new = frozen
        self.logs = self._files.logs
        self._jobs, self._start_seconds = jobs or max((os.cpu_count() or 1) // 2, 1), start_seconds
        self._submissions: dict[str, SubmissionRun] = {}
        self._sandbox: Sandbox | None = None
        self._is_stored = not frozen.is_new

    def play(self, confinement: Confinement) -> list[Outcome]:
        """Play and store what is left of the round, and then reveal its seed.

        Raises InputError if a command cannot be confined, and VBattleError if fewer than two
        submissions can play. Neither leaves a new round behind.
        """
        writer, enter = self.writer, self.resources.enter_context
        if_held = f"round {writer.run.key} is already being graded"
        self.resources.callback(self._remove_unless_stored)
        enter(locked(self._files.folder / "lock", 0, if_held))
        temporary = Path(enter(TemporaryDirectory(prefix="vbattle-", ignore_cleanup_errors=True)))
        self._sandbox = self._sandbox_for(confinement, temporary)
        # New logins, since with the contest's an entrant could answer in place of their submission.
        self._endpoint = enter(StompEndpoint(is_contest=True))
        for record in writer.round.submissions:
            self._add(record, temporary)
        self._require_two()
        writer.run.status, self._is_stored = "running", True
        self.resources.callback(self._close_run, time.monotonic())
        writer.enrol(self._playing())
        verb = "begins" if self._is_new else "resumes"
        log.info(
            "round %s %s: its seed's SHA-256 is %s", writer.run.key, verb, writer.round.commitment
        )
        if not self.state.is_screened:
            self._screen()
        self._play_round_robin()
        self._count_forfeits()
        outcomes = writer.outcomes()
        writer.round.secret = self.state.secret
        writer.run.digest = f"{sum(self._files.read_digests().values()) % 2**64:016x}"
        return outcomes

    def _sandbox_for(self, confinement: Confinement, temporary: Path) -> Sandbox | None:
        playing = (each.name for each in self.writer.round.submissions if not each.skipped)
        minds = (mind_of(self._files.submission(login), Limits()) for login in playing)
        if confinement.is_trusted or all(mind.image for mind in minds):
            return None
        contest = self._contest
        private = (self._store.file, contest.folder, temporary, *confinement.hidden)
        try:
            return Sandbox([Path(each) for each in private if each], confinement.shared)
        except MissingProgramError as error:
            raise InputError(
                f"submitted code cannot be confined, so none was run: {error}\n"
                "Or give --images-only, to grade only containers. Or, if you trust every "
                "submission with your files and the contest's passwords, give --trust."
            ) from None

    def _add(self, record: Submission, temporary: Path) -> None:
        login = record.name
        frozen, saved_log = self._files.submission(login), self.logs / f"{login}.log"
        submission = SubmissionRun(record, frozen, temporary / login, saved_log)
        self._submissions[login] = submission
        self.resources.callback(submission.stop)
        if record.skipped and self._is_new:
            self._skip(submission, self.state.remarks[login].reason)

    def _screen(self) -> None:
        """Start each submission, and skip any that cannot play a few battles against `random`."""

        def make_pairing(logins: Logins) -> Pairing | None:
            submission = self._submissions[logins[0]]
            try:
                submission.start(self._endpoint, self.state.options.limits, self._sandbox)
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
        self._require_two()
        self.writer.run.factions = []
        self.writer.enrol(self._playing())
        self.state.is_screened = True
        self._files.write_state(self.state)

    def _require_two(self) -> None:
        if len(self._playing()) < 2:
            if self._is_stored:
                self._store.delete(self.writer.run.key, killed=self.writer.run)
            self._is_stored = False
            raise VBattleError(
                f"fewer than two submissions can play, so there is no round: see {self.logs}"
            )

    def _play_round_robin(self) -> None:
        pairs = combinations(self._playing(), 2)
        numbers: dict[Logins, int] = {pair: number for number, pair in enumerate(pairs)}
        self.writer.run.series = len(numbers)
        played = {outcome.series for outcome in self.writer.outcomes()}

        def make_pairing(pair: Logins) -> Pairing:
            for submission in map(self._submissions.__getitem__, pair):
                try:
                    submission.start(self._endpoint, self.state.options.limits, self._sandbox)
                except InputError as error:
                    submission.stop(f"It could not be started again: {error}")
            settings = PairingSettings(
                self._scenario.seat_entrants(pair, numbers[pair] + 1),
                self.writer.run.key,
                seed=pairing_seed(self.state.secret, pair),
                join_seconds=self._start_seconds,
                voids_unfinished=False,
                is_dead=self._is_dead,
            )
            return Pairing(settings, self._endpoint)

        def on_finished(pairing: Pairing) -> None:
            for login in sorted(pairing.absent):
                submission = self._submissions[login]
                message = f"{submission.absence_cause()} in pairing {pairing.number}"
                log.warning("%s %s, and forfeited battles.", login, message)
                self._note_reason(submission, f"it {message}.{_last_words(submission)}")
                submission.stop(f"It {message}, and forfeited battles.")
            self._files.add_digest(pairing.number, pairing.batches[0].digest)
            self.writer.write_pairing(pairing)
            played.add(pairing.number)
            log.info("%d of %d: %s", len(played), len(numbers), describe(pairing))

        waiting = [pair for pair, number in numbers.items() if number not in played]
        self._play_all(waiting, make_pairing, on_finished)

    def _count_forfeits(self) -> None:
        forfeits: Counter[str] = Counter()
        run = self.writer.run
        forfeited = BattleFilter(reason="forfeit")
        for result in self._store.battles(run.key, forfeited, limit=run.series * run.battles):
            sides = enumerate(result.lineup)
            forfeits.update(login for side, login in sides if not result.winners >> side & 1)
        for login, count in forfeits.items():
            remarks = self.state.remarks[login]
            remarks.forfeits, remarks.reason = count, remarks.reason or "it stopped answering."
        self._files.write_state(self.state)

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
            cause, said = submission.absence_cause(), example or _last_words(submission)
            self._skip(submission, f"it {cause} before its test battles were over.{said}")
        elif faults and not _has_acted(login, pairing.batches[0].replays):
            self._skip(submission, f"it gave no valid order in its test battles.{example}")

    def _skip(self, submission: SubmissionRun, reason: str) -> None:
        submission.record.skipped = True
        self._note_reason(submission, reason)
        submission.stop(f"Skipped: {reason}")
        log.warning("%s is skipped: %s", submission.login, printable(reason.partition("\n")[0]))

    def _note_reason(self, submission: SubmissionRun, reason: str) -> None:
        remarks = self.state.remarks[submission.login]
        if not remarks.reason:
            remarks.reason = printable(" ".join(reason.split()))[:_LONGEST_REASON]
            self._files.write_state(self.state)

    def _playing(self) -> list[str]:
        return [login for login, each in self._submissions.items() if not each.record.skipped]

    def _is_dead(self, login: str) -> bool:
        return self._submissions[login].is_dead

    def _close_run(self, started: float) -> None:
        if self._is_stored:
            seconds = time.monotonic() - started
            self.writer.close("finished" if self.writer.run.digest else "stopped", seconds)

    def _remove_unless_stored(self) -> None:
        if not self._is_stored:
            shutil.rmtree(self._files.folder, ignore_errors=True)


def _last_words(submission: SubmissionRun) -> str:
    line = submission.last_output()
    return f" Its log ends: {line}" if line else ""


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
