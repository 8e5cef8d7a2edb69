"""`vbattle up`: the services of docker-compose.yml as local processes."""

import logging
import os
import re
import shlex
import shutil
import stat
import tempfile
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path

from vbattle_broker.connection_file import format_variables
from vbattle_broker.destinations import escape_name
from vbattle_launch.logins import kept_passwords
from vbattle_launch.process import Package
from vbattle_launch.servers import MissingProgramError, PostgreSQL
from vbattle_launch.servers.brokers import BROKERS, Broker
from vbattle_launch.servers.supervisor import VBATTLE, Supervisor
from vbattle_runner.scaffold import STARTERS
from vbattle_runner.tournament.loader import load_tournament
from vbattle_runner.tournament.validation import validate_tournament
from vbattle_schemas.errors import InputError, VBattleError, require
from vbattle_schemas.private_files import write_private
from vbattle_schemas.reading import printable

log = logging.getLogger(__name__)

NODE = Package("Node.js", apt="nodejs", brew="node", conda="nodejs")
PYTHON_MIND = "veteran"

_EXTRAS = {"stomp": "broker", "psycopg": "postgres", "starlette": "view", "uvicorn": "view"}
_URL = re.compile(r"http://\S+")
_END_OF_STANDINGS = re.compile(r"Run \w+, seed .*")


class Stack(Supervisor):
    """A database, a broker, a recorder, a viewer, minds and an engine, run together.

    Making it validates the tournament and checks that the programs are installed. Leaving it stops
    everything.
    """

    def __init__(
        self, tournament: str, overrides: Sequence[str], folder: Path, broker: str | None = None
    ) -> None:
        """`broker` is a key of BROKERS. By default, it is the first that is installed."""
        super().__init__(folder)
        self._run_arguments = [*(f"--set={each}" for each in overrides), "--", tournament]
        roles = validate_tournament(load_tournament(tournament, overrides)).all
        self._seats = sorted({role.spec.remote for role in roles if role.spec.remote})
        self._broker_name = _check_programs(broker, self._seats)
        self._viewer_url: str | None = None
        self._has_standings = False

    def run(self, broker_port: int | None, viewer_port: int | None, exhibition: bool) -> None:
        """Start everything and show what it prints, until the engine is done or something fails."""
        self._claim_folder(
            f"another `vbattle up` is using {self._folder}. Stop it, or choose a --folder."
        )
        database = self._start_server(PostgreSQL(folder=_database_folder(self._folder)))
        broker = self._start_broker(broker_port)
        engine_variables = {"VBATTLE_BROKER": broker.url}
        all_variables = engine_variables | {"VBATTLE_DB": database.url}
        self._write_environment(all_variables)

        self.resources.callback(self._stop_services)
        port = [] if viewer_port is None else ["--port", str(viewer_port)]
        self._start("recorder", [*VBATTLE, "recorder"], all_variables)
        self._start("viewer", [*VBATTLE, "view", *port], all_variables)
        shutil.rmtree(self._folder / "seats", ignore_errors=True)
        for seat in self._seats:
            self._fill_seat(seat, broker.settings_for(seat))
        options = ["--db", "recorder", *(["--exhibition"] if exhibition else [])]
        self._start("engine", [*VBATTLE, "run", *options, *self._run_arguments], engine_variables)

        owes_url = exhibition
        while not self._check(may_finish="engine"):
            if owes_url and self._has_standings and self._viewer_url:
                print(f"\nWatch at {self._viewer_url}\nCtrl+C stops everything.\n", flush=True)
                owes_url = False
            time.sleep(0.1)

    def _start_broker(self, port: int | None) -> Broker:
        """Start the broker, with a login for each seat."""
        seats = kept_passwords(self._folder / "seat-passwords.json", self._seats)
        name = self._broker_name
        broker = BROKERS[name](port=port, seats=seats, folder=self._folder / name)
        self._start_server(broker)
        return broker

    def _write_environment(self, variables: Mapping[str, str]) -> None:
        """The URLs hold passwords, so they go to a private file and not to the terminal."""
        path = self._folder / "env"
        write_private(path, "".join(f"export {k}={shlex.quote(v)}\n" for k, v in variables.items()))
        log.info("for $VBATTLE_BROKER and $VBATTLE_DB in a shell:  . %s", shlex.quote(str(path)))

    def _fill_seat(self, seat: str, settings: Mapping[str, str]) -> None:
        """Write a seat's connection file, and start its mind or else say where the file is."""
        file = self._folder / "seats" / f"{escape_name(seat)}.env"
        write_private(file, format_variables(settings))
        connection = ["--connection", str(file)]
        if seat == "python":
            self._start("python-mind", [*VBATTLE, "mind", PYTHON_MIND, *connection], {})
        elif seat == "javascript":
            starter = STARTERS / "javascript/main.js"
            self._start("javascript-mind", [NODE.find("node"), starter, *connection], {})
        else:
            log.info(
                "the seat %s is yours to fill. Start its mind with:  %s",
                *(printable(shlex.quote(seat)), printable(shlex.join(connection))),
            )

    def _notice(self, service: str, line: str) -> None:
        if service == "viewer" and _URL.fullmatch(line):
            self._viewer_url = line
        elif service == "engine" and _END_OF_STANDINGS.fullmatch(line):
            self._has_standings = True


def _check_programs(broker: str | None, seats: Collection[str]) -> str:
    """Return the name of the broker to use. One error names every missing program."""
    if broker is not None and broker not in BROKERS:
        raise InputError(f"--profile must be {' or '.join(BROKERS)}, not {broker!r}")
    errors = {name: _error_from(BROKERS[name].find) for name in ([broker] if broker else BROKERS)}
    chosen = min(errors, key=lambda name: errors[name] is not None)
    problems = [errors[chosen], _error_from(PostgreSQL.find)]
    if "javascript" in seats:
        problems.append(_error_from(NODE.find, "node"))
    problems += [_error_from(require, module, extra) for module, extra in _EXTRAS.items()]
    if any(problems):
        raise MissingProgramError("\n".join(filter(None, problems)))
    return chosen


def _error_from(check: Callable[..., object], *arguments: object) -> str | None:
    try:
        check(*arguments)
    except VBattleError as error:
        return str(error)
    return None


def _database_folder(folder: Path) -> Path:
    """Under root PostgreSQL runs as nobody, who cannot reach into a place such as /root."""
    place = folder / "postgresql"
    is_private = any(not parent.stat().st_mode & stat.S_IXOTH for parent in place.resolve().parents)
    if os.geteuid() == 0 and is_private and not place.exists():
        place.unlink(missing_ok=True)
        place.symlink_to(tempfile.mkdtemp(prefix="vbattle-postgresql-", dir="/var/tmp"))
        log.warning("PostgreSQL will not run as root, so its data is kept in %s", place.resolve())
    return place.resolve()
