"""Servers and services that start, show their output and stop together."""

import logging
import sys
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path

from filelock import FileLock, Timeout

from vbattle_launch.servers.server import Server
from vbattle_launch.services import Service
from vbattle_schemas.closing import Closing
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.reading import printable

log = logging.getLogger(__name__)

# Without -P, a folder called vbattle in the current one would be imported instead.
VBATTLE = (sys.executable, "-P", "-m", "vbattle")


class Supervisor(Closing):
    """The base of a local stack, which keeps a lock and the services' logs in its folder.

    Closing it stops everything.
    """

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder.absolute()
        self._servers: list[Server] = []
        self._services: list[Service] = []

    def _claim_folder(self, refusal: str) -> None:
        """Lock the folder until this closes. Raises InputError(refusal) if it is in use."""
        try:
            (self._folder / "logs").mkdir(parents=True, exist_ok=True)
            self.resources.enter_context(FileLock(self._folder / "lock", timeout=0))
        except Timeout:
            raise InputError(refusal) from None
        except OSError as error:
            raise InputError(f"cannot write in {self._folder}: {error.strerror}") from error

    def _start_server(self, server: Server) -> Server:
        log.info("starting %s on port %d", server.package.title, server.port)
        self._servers.append(self.resources.enter_context(server))
        return server

    def _start(self, name: str, command: Sequence[str | Path], env: Mapping[str, str]) -> None:
        self._services.append(Service(name, command, env, self._folder / "logs"))

    def _check(self, may_finish: str | None = None) -> bool:
        """Show new output, and raise if anything has ended. True if `may_finish` exited with 0."""
        ended = [service for service in self._services if service.status is not None]
        self._show_output()
        for service in ended:
            if service.name == may_finish and service.status == 0:
                return True
            error = InputError if service.status == 2 else VBattleError
            raise error(f"{service.name} exited with status {service.status}")
        for server in self._servers:
            server.check()
        return False

    def _show_output(self) -> None:
        width = max((len(service.name) for service in self._services), default=0)
        for service in self._services:
            for line in service.new_lines():
                print(f"{service.name:{width}} | {printable(line)}".rstrip(), flush=True)
                self._notice(service.name, line)

    def _notice(self, service: str, line: str) -> None:
        """A hook that is called with each line that is shown."""

    def _stop_services(self) -> None:
        """Stop the latest first, so that an engine can still hand over its last records."""
        with ExitStack() as closing:
            for service in self._services:
                closing.callback(service.close)
            for service in reversed(self._services):
                service.stop()
            self._show_output()
