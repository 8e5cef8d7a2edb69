"""A submission's running program, in a working copy of its frozen folder."""

import os
import shutil
from contextlib import suppress
from pathlib import Path

from vbattle_broker.endpoint.server import StompEndpoint
from vbattle_contest.grading.manifest import mind_of
from vbattle_launch.mind_process import MindProgram, program_for
from vbattle_launch.sandbox import Sandbox, SandboxedMind
from vbattle_schemas.files.army import Limits
from vbattle_schemas.files.contests import Submission
from vbattle_schemas.log_tail import read_tail
from vbattle_schemas.private_files import write_private

_LOG_BYTES = 1_000_000
_INHERITED_VARIABLES = ("LANG", "LC_ALL", "TZ", "JAVA_HOME", "GOROOT", "SYSTEMROOT")


class SubmissionRun:
    """One submission in a round. It works in the folder `temporary`, which must not yet exist."""

    def __init__(self, record: Submission, frozen: Path, temporary: Path, saved_log: Path) -> None:
        self.record, self.login = record, record.name
        self._frozen, self._saved_log = frozen, saved_log
        self._copy, self._home = temporary / "project", temporary / "home"
        self._log = temporary / "log"
        self._home.mkdir(parents=True)
        self._earlier_log = saved_log.read_bytes() if saved_log.exists() else b""
        self._program: MindProgram | None = None
        self._is_stopped = True

    def start(self, endpoint: StompEndpoint, limits: Limits, sandbox: Sandbox | None) -> None:
        """Start the program unless it is running. Raises InputError if it cannot be started."""
        if not self._program:
            self._program = self._new_program(endpoint, limits, sandbox)
            self._program.__enter__()
            self.record.image = self._program.fingerprint
        elif self.is_dead:
            self._program.start()
        self._is_stopped = False

    def _new_program(
        self, endpoint: StompEndpoint, limits: Limits, sandbox: Sandbox | None
    ) -> MindProgram:
        """A command gets a login and a home of its own, and few of our variables."""
        spec, variables = mind_of(self._frozen, limits), endpoint.settings_for(self.login)
        if spec.image:  # A resumed round keeps the image with which it began.
            spec = spec.model_copy(update={"image": self.record.image or spec.image})
            return program_for(spec, self._copy, variables, self._log)
        shutil.copytree(self._frozen, self._copy)
        variables |= {key: os.environ[key] for key in _INHERITED_VARIABLES if key in os.environ}
        if sandbox:
            return SandboxedMind(
                spec.command or (),
                self._copy,
                variables,
                self._log,
                scratch=self._home,
                sandbox=sandbox,
                endpoint=endpoint,
            )
        variables |= dict.fromkeys(["HOME", "TMPDIR"], str(self._home))
        return program_for(spec, self._copy, variables, self._log, inherit=False)

    @property
    def is_dead(self) -> bool:
        return self._is_stopped or self._program is None or self._program.status is not None

    def absence_cause(self) -> str:
        """Return why the mind stopped answering, as words to follow its name."""
        if self._program and (status := self._program.status) is not None:
            return self._program.exit_reason(status)
        return "did not answer in time"

    def last_output(self) -> str:
        """Return the last line that the program printed."""
        with suppress(OSError):
            return read_tail(self._log, 300).decode(errors="replace").strip().rpartition("\n")[2]
        return ""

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
        write_private(self._saved_log, (self._earlier_log + tail)[-_LOG_BYTES:])
