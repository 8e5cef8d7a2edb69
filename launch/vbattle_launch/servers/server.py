"""The base of the local servers, which can start, stop, crash and start again."""

import os
import random
import secrets
import shutil
import socket
import tempfile
import time
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import ClassVar, Self
from urllib.parse import quote

from vbattle_broker.config.settings import SERVICES_USER
from vbattle_launch.process import Package, SupervisedProcess
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.private_files import write_private

HOST = "127.0.0.1"
USER = SERVICES_USER
START_SECONDS = 180

_allocated_ports: set[int] = set()


def free_port() -> int:
    """A port below those of outgoing connections, so that none takes it during a restart."""
    while True:
        port = random.SystemRandom().randrange(15000, 32000)
        if port not in _allocated_ports and _is_free(port):
            _allocated_ports.add(port)
            return port


def _is_free(port: int) -> bool:
    try:
        socket.create_server((HOST, port)).close()
    except OSError:
        return False
    return True


class Server(ABC):
    """A server on loopback with one login. Use it as a context manager.

    After `stop` or `kill`, `start` brings it back with the same ports, password and data.
    Without a `folder` it works in a temporary one, which `close` removes. Without a `password`
    it makes one up, and keeps it in the folder.
    """

    package: ClassVar[Package]
    stop_signal = "SIGTERM"
    crash_signal = "SIGKILL"

    def __init__(
        self, *, port: int | None = None, folder: Path | None = None, password: str | None = None
    ) -> None:
        if os.name != "posix":
            raise VBattleError(
                "vBattle starts brokers and databases only on Linux and macOS. "
                "Give the URL of one that is running, as in --broker URL, or use WSL."
            )
        self._find_programs()
        self.port = port or free_port()
        self._temporary = folder is None
        self.folder = (
            folder or Path(tempfile.mkdtemp(prefix=f"vbattle-{self.package.title.lower()}-"))
        ).absolute()
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.log = self.folder / "server.log"
        file = self.folder / "password"
        self.password = password or (file.read_text() if file.exists() else secrets.token_hex(12))
        self._write({file.name: self.password})
        self._processes: list[SupervisedProcess] = []

    @classmethod
    def find(cls) -> None:
        """Raise MissingProgramError unless this server is installed."""
        cls().close()

    @property
    @abstractmethod
    def url(self) -> str:
        """The URL to connect to, with the login."""

    @abstractmethod
    def _find_programs(self) -> None:
        """Locate the server's programs, or raise MissingProgramError."""

    @abstractmethod
    def _launch(self) -> None:
        """Prepare the folder and `_spawn` the server, after any helper that it needs."""

    @abstractmethod
    def _is_ready(self) -> bool:
        """Whether the server takes connections. An OSError also means no."""

    def _ports(self) -> list[int]:
        return [self.port]

    def _user(self) -> tuple[int, int] | None:
        """The uid and gid to run as, if not this process's."""
        return None

    def start(self) -> None:
        """Start the server, unless it is running, and return once it takes connections.

        Raises VBattleError, with the end of its log, if it cannot start.
        """
        if self._processes and self._processes[-1].wait(0) is None:
            return
        self.kill()
        for port in self._ports():
            if not _is_free(port):
                raise VBattleError(f"{self.package.title} cannot start: port {port} is not free")
        try:
            self._launch()
            self._wait_until_ready()
        except BaseException:
            self.kill()
            raise

    def check(self) -> None:
        """Raise VBattleError, with the end of its log, if the server has died."""
        if self._processes and (status := self._processes[-1].wait(0)) is not None:
            raise self._failure(f"exited with status {status}")

    def stop(self) -> None:
        """Shut down in good order."""
        self._end(self.stop_signal)

    def kill(self) -> None:
        """End at once, as in a crash."""
        self._end(self.crash_signal)

    def close(self) -> None:
        """Stop for good, and remove the folder if it is temporary."""
        if self._temporary:
            self.kill()
            shutil.rmtree(self.folder, ignore_errors=True)
        else:
            self.stop()

    def __enter__(self) -> Self:
        try:
            self.start()
        except BaseException:
            self.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _end(self, signal_name: str) -> None:
        if not self._processes:
            return
        while self._processes:
            self._processes[-1].end(signal_name)
            self._processes.pop()
        # A server that was started by a script dies a moment after the script.
        deadline = time.monotonic() + 10
        while not all(map(_is_free, self._ports())) and time.monotonic() < deadline:
            time.sleep(0.02)

    def _wait_until_ready(self) -> None:
        deadline = time.monotonic() + START_SECONDS
        while time.monotonic() < deadline:
            with suppress(OSError):
                if self._is_ready():
                    return
            if (status := self._processes[-1].wait(0.1)) is not None:
                raise self._failure(f"exited with status {status} as it started")
        raise self._failure(f"was not ready after {START_SECONDS} s")

    def _failure(self, what: str) -> VBattleError:
        lines = self.log.read_text(errors="replace").strip().splitlines()[-25:]
        tail = "".join(f"\n  {line[:500]}" for line in lines).replace(self.password, "***")
        return VBattleError(f"{self.package.title} {what}. Its log ends:{tail}")

    def _spawn(self, command: Sequence[str | Path], env: Mapping[str, str] | None = None) -> None:
        self._processes.append(
            SupervisedProcess(
                command,
                log=self.log,
                cwd=self.folder,
                env=env,
                user=self._user(),
                crash_signal=self.crash_signal,
                temporary_folder=self.folder if self._temporary else None,
            )
        )

    def _run_setup(self, command: Sequence[str | Path]) -> None:
        """Run a set-up program to its end."""
        self._spawn(command)
        status = self._processes[-1].wait(START_SECONDS)
        self.kill()
        if status != 0:
            raise self._failure(f"could not be set up by {Path(command[0]).name}")

    def _write(self, files: Mapping[str, str]) -> None:
        for name, text in files.items():
            write_private(self.folder / name, text)

    def _url(self, scheme: str, port: int, path: str = "") -> str:
        return f"{scheme}://{USER}:{quote(self.password, safe='')}@{HOST}:{port}{path}"
