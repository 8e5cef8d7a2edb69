"""The search for installed programs, and child processes that cannot outlive this one."""

import contextlib
import os
import re
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from vbattle_schemas.errors import VBattleError

_HOMEBREW = ("/opt/homebrew", "/usr/local", "/home/linuxbrew/.linuxbrew")

# The watchdog's input is a pipe from this process, which closes however this process dies.
_WATCHDOG = 'read _; kill -s "$1" -- "-$2"; if [ -n "$3" ]; then sleep 2; rm -rf -- "$3"; fi'
_WINDOWS_WATCHDOG = (
    "import subprocess, sys; sys.stdin.read(); "
    "subprocess.run(['taskkill', '/F', '/T', '/PID', sys.argv[1]])"
)
_OWN_GROUP: int = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0)  # Windows has no sessions.


class MissingProgramError(VBattleError):
    """A server is not installed. The message says how to install it."""


@dataclass(frozen=True)
class Package:
    """A server's name, and what each package manager calls it."""

    title: str
    apt: str
    brew: str
    conda: str | None = None

    def install_lines(self) -> str:
        lines = [f"sudo apt install {self.apt}", f"brew install {self.brew}"]
        if self.conda:
            lines.append(f"conda install -c conda-forge {self.conda}")
        return "".join(f"\n  {line}" for line in lines)

    def missing(self) -> MissingProgramError:
        return MissingProgramError(
            f"{self.title} is not installed. Install it with one of:{self.install_lines()}"
        )

    def find(self, program: str, *places: str) -> Path:
        """The first of `candidates`. Raises MissingProgramError, which says what to install."""
        for path in candidates(program, *places):
            return path
        raise self.missing()


def candidates(program: str, *places: str) -> Iterator[Path]:
    """The program on PATH, then in `places`, then wherever package managers put programs.

    A place is a glob, whose highest version comes first. A relative one is sought under
    conda's and Homebrew's prefixes.
    """
    folders = [Path(folder) for folder in os.get_exec_path()]
    prefixes = [os.environ.get("CONDA_PREFIX", sys.prefix), *_HOMEBREW, "/usr"]
    for place in (*places, "bin", "sbin"):
        for root in ["/"] if place.startswith("/") else prefixes:
            folders += sorted(Path(root).glob(place.lstrip("/")), key=_version, reverse=True)
    for folder in folders:
        path = folder / program
        if os.access(path, os.X_OK) and path.is_file():
            yield path.absolute()


def _version(path: Path) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", str(path))]


class SupervisedProcess:
    """A program in a process group of its own, which a watchdog ends if this process dies."""

    def __init__(
        self,
        command: Sequence[str | Path],
        *,
        log: Path,
        cwd: Path,
        env: Mapping[str, str] | None = None,
        inherit: bool = True,
        stdin: int = subprocess.DEVNULL,
        user: tuple[int, int] | None = None,
        crash_signal: str = "SIGKILL",
        temporary_folder: Path | None = None,
    ) -> None:
        """Start the program, with its output appended to `log`. Raises OSError.

        Without `inherit`, `env` is the whole environment. `user` is a uid and a gid. If this
        process dies, the watchdog sends `crash_signal` and removes `temporary_folder`.
        """
        with log.open("ab") as output:
            self._process = subprocess.Popen(
                command,
                stdin=stdin,
                stdout=output,
                stderr=output,
                cwd=cwd,
                env={**(os.environ if inherit else {}), **(env or {})},
                start_new_session=True,
                creationflags=_OWN_GROUP,
                user=user[0] if user else None,
                group=user[1] if user else None,
                extra_groups=[] if user else None,
            )
        self.pid = self._process.pid
        if sys.platform == "win32":
            watchdog = [sys.executable, "-I", "-c", _WINDOWS_WATCHDOG, str(self.pid)]
        else:
            name, folder = crash_signal.removeprefix("SIG"), str(temporary_folder or "")
            watchdog = ["/bin/sh", "-c", _WATCHDOG, "watchdog", name, str(self.pid), folder]
        self._watchdog = subprocess.Popen(
            watchdog,
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            creationflags=_OWN_GROUP,
        )

    def wait(self, seconds: float) -> int | None:
        """The exit status, or None if the program is still running after so long."""
        try:
            return self._process.wait(seconds)
        except subprocess.TimeoutExpired:
            return None

    def end(self, signal_name: str = "SIGTERM", timeout_seconds: float = 20) -> None:
        """Signal the program, wait for it, and kill whatever is left of its group."""
        if self._watchdog.returncode is not None:
            return
        if sys.platform == "win32":
            self._watchdog.communicate()  # No signal there asks a program to leave.
            self._process.kill()
            self._process.wait()
            return
        self._process.send_signal(signal.Signals[signal_name])
        self.wait(timeout_seconds)
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, signal.SIGKILL)
        self._process.wait()
        self._watchdog.kill()
        self._watchdog.communicate()
