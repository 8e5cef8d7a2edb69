"""A submission: the frozen copy of an entrant's folder, its hash, and its running program."""

import logging
import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from vbattle_contest.admin.roster import clean_text
from vbattle_contest.aliases import as_login
from vbattle_contest.folder import Entrant
from vbattle_contest.grading.manifest import mind_of
from vbattle_contest.grading.sources import is_litter
from vbattle_contest.grading.unpacking import unpack
from vbattle_launch.mind_process import MindProgram, program_for
from vbattle_schemas.errors import InputError
from vbattle_schemas.files.army import Limits
from vbattle_schemas.files.contests import Submission
from vbattle_schemas.log_tail import read_tail
from vbattle_schemas.private_files import write_private
from vbattle_schemas.reading import printable, suggest

log = logging.getLogger(__name__)

_LOG_BYTES = 1_000_000
_INHERITED_VARIABLES = ("LANG", "LC_ALL", "TZ", "JAVA_HOME", "GOROOT", "SYSTEMROOT")


class SubmissionRun:
    """One submission in a round. `freeze` and `start` raise InputError if it cannot be run."""

    def __init__(self, login: str, temporary: Path, saved_log: Path) -> None:
        self.login = login
        self.record = Submission(name=login)
        self._copy = temporary / login
        self._home, self._log = temporary / ".home", temporary / ".log"
        self._saved_log = saved_log
        self._program: MindProgram | None = None
        self._is_stopped = True

    def freeze(self, folder: Path, limits: Limits, images_only: bool) -> None:
        """Copy the folder, record its hash, and read which mind it describes."""
        self.record.sha256 = unpack(folder, self._copy).sha256
        self._spec = mind_of(self._copy, limits)
        if images_only and not self._spec.image:
            raise InputError("this round takes only minds that are images.")

    def start(self, variables: Mapping[str, str]) -> None:
        """Start the program, with these variables, a home of its own and few of our variables."""
        if not self._spec.image:
            self._home.mkdir()
            inherited = {key: os.environ[key] for key in _INHERITED_VARIABLES if key in os.environ}
            home = dict.fromkeys(["HOME", "TMPDIR"], str(self._home))
            variables = {**inherited, **home, **variables}
        program = program_for(self._spec, self._copy, variables, self._log, inherit=False)
        self._program, self._is_stopped = program.__enter__(), False
        self.record.image = program.fingerprint

    def restart_if_dead(self) -> None:
        """Start the program again if it has stopped. If that fails, the log says why."""
        if self._program and self.is_dead:
            try:
                self._program.start()
                self._is_stopped = False
            except InputError as error:
                self.stop(f"It could not be started again: {error}")

    @property
    def is_dead(self) -> bool:
        return self._is_stopped or self._program is None or self._program.status is not None

    def absence_cause(self) -> str:
        """Return why the mind stopped answering, as words to follow its name."""
        if self._program and (status := self._program.status) is not None:
            return self._program.exit_reason(status)
        return "did not answer in time"

    def stop(self, reason: str | None = None) -> None:
        """Stop the program, add any reason to its log, and save the end of that log."""
        if self._program:
            self._program.stop()
        self._is_stopped = True
        if reason:
            with suppress(OSError), self._log.open("a", encoding="utf-8", errors="replace") as file:
                file.write(f"\nvbattle: {reason}\n")
        tail = b""
        with suppress(OSError):
            tail = read_tail(self._log, _LOG_BYTES)
        write_private(self._saved_log, tail)


def find_folders(parent: Path, entrants: Sequence[Entrant]) -> dict[str, Path]:
    """Return each entrant's folder in `parent`, by login. Those of the revoked are left out.

    A folder has its entrant's login or name, in any case. Raises InputError if a folder matches
    no entrant, or if two match the same one.
    """
    revoked = {entrant.login for entrant in entrants if entrant.revoked}
    logins = {as_login(entrant.name): entrant.login for entrant in reversed(entrants)}
    logins |= {entrant.name.casefold(): entrant.login for entrant in entrants}
    logins |= {entrant.login: entrant.login for entrant in entrants}
    try:
        paths = [path for path in sorted(parent.iterdir()) if path.is_dir()]
    except OSError as error:
        raise InputError(f"cannot read {printable(str(parent))}: {error.strerror}") from error
    folders: dict[str, Path] = {}
    for path in paths:
        if path.name.startswith(".") or is_litter(path.name):
            continue
        login = logins.get(clean_text(path.name).casefold())  # macOS decomposes accents.
        if login is None:
            hint = suggest(path.name, logins.values())
            raise InputError(f"{printable(str(path))} has no entrant's login or name.{hint}")
        if login in revoked:
            log.warning("%s is left out, since %s is revoked", printable(str(path)), login)
        elif folders.setdefault(login, path) != path:
            both = printable(f"{folders[login]} and {path}")
            raise InputError(f"{both} are both {login}'s.")
    return folders
