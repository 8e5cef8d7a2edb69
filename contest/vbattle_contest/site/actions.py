"""The changes that a contest's site makes to its folder."""

import subprocess
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO

from vbattle_contest.folder import Contest
from vbattle_contest.site import hand_ins, rounds, settings
from vbattle_gui.contest.contest_info import ContestOptions, GradingState
from vbattle_launch.servers.supervisor import VBATTLE
from vbattle_recorder.store import Store
from vbattle_schemas.closing import Closing
from vbattle_schemas.errors import InputError
from vbattle_schemas.log_tail import read_tail
from vbattle_schemas.private_files import write_private

_OUTPUT_BYTES = 16 << 10


class FolderContestActions(Closing):
    """The viewer's ContestActions. Closing it interrupts any grading that it started.

    Each change opens the contest afresh, since any thread may ask for one.
    """

    def __init__(self, folder: Path, store: Store) -> None:
        super().__init__()
        self._folder, self._store = folder, store
        self._output = folder / "logs" / "grading.log"
        self._grading: subprocess.Popen[bytes] | None = None
        self._lock = threading.Lock()
        self.resources.callback(self._stop_grading)

    def change_entrant(self, login: str, name: str | None, alias: str | None) -> None:
        settings.change_entrant(Contest(self._folder), login, name, alias)

    def change_options(self, options: ContestOptions) -> None:
        contest = Contest(self._folder)
        settings.set_baselines(contest, options.baselines)
        settings.set_deadline(contest, options.deadline)
        settings.set_real_names(contest, options.real_names)

    def change_round(self, run: str, name: str | None, published: bool | None) -> None:
        contest = Contest(self._folder)
        rounds.change_round(contest, rounds.find_round(contest, self._store, run), name, published)

    def delete_round(self, run: str) -> None:
        contest = Contest(self._folder)
        rounds.delete_round(contest, rounds.find_round(contest, self._store, run))

    def hand_in(self, login: str, files: Iterable[tuple[str, IO[bytes]]]) -> None:
        hand_ins.accept(Contest(self._folder), login, files)

    def start_grading(self) -> None:
        """Run `vbattle contest grade` on the hand-ins, with its default confinement."""
        contest = Contest(self._folder)
        with self._lock:
            if self._is_grading:
                raise InputError("a round is already being graded.")
            write_private(self._output, "")
            command = [*VBATTLE, "contest", "grade", str(contest.folder)]
            with self._output.open("ab") as output:
                self._grading = subprocess.Popen(
                    command, stdin=subprocess.DEVNULL, stdout=output, stderr=output
                )

    def grading(self) -> GradingState:
        is_running, output = self._is_grading, b""
        with suppress(OSError):
            output = read_tail(self._output, _OUTPUT_BYTES)
        return GradingState(is_running=is_running, output=output.decode(errors="replace"))

    @property
    def _is_grading(self) -> bool:
        return self._grading is not None and self._grading.poll() is None

    def _stop_grading(self) -> None:
        if self._grading:
            self._grading.terminate()
            self._grading.wait()
