"""Programs that run side by side, and whose output is shown as one log."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from vbattle_launch.process import SupervisedProcess


class Service:
    """A running program. What it prints is added to NAME.log in `logs`."""

    def __init__(
        self, name: str, command: Sequence[str | Path], env: Mapping[str, str], logs: Path
    ) -> None:
        self.name = name
        log = logs / f"{name}.log"
        log.touch()
        self._output = log.open("rb")
        self._output.seek(0, os.SEEK_END)
        self._partial_line = b""
        self._process = SupervisedProcess(
            command, log=log, cwd=Path(), env={**env, "PYTHONUNBUFFERED": "1"}
        )

    @property
    def status(self) -> int | None:
        """The exit status, or None while it runs."""
        return self._process.wait(0)

    def new_lines(self) -> Iterator[str]:
        """The whole lines that it has printed since the last call."""
        *lines, self._partial_line = (self._partial_line + self._output.read()).split(b"\n")
        return (line.decode(errors="replace").rstrip() for line in lines)

    def stop(self) -> None:
        """Stop it as Ctrl+C would, so that an engine can store what it has played."""
        self._process.end("SIGINT", timeout_seconds=10)

    def close(self) -> None:
        self.stop()
        self._output.close()
