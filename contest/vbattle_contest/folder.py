"""A contest's folder: who has entered, where its services are, and its secrets."""

import os
import re
import secrets
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Literal, Self

from filelock import FileLock, Timeout
from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, model_validator

from vbattle_broker.config.settings import SERVICES_USER
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.private_files import give_to_folder_owner, write_private
from vbattle_schemas.reading import printable, read_document

SETTINGS_FILE = "contest.json"
_LOCK_SECONDS = 10

Port = Annotated[int, Field(ge=1, le=65535)]
_SECRET = r"^[A-Za-z0-9_-]{16,100}$"
Secret = Annotated[str, Field(pattern=_SECRET, repr=False)]

_new_secret = partial(secrets.token_hex, 16)


def is_loopback(host: str) -> bool:
    return re.fullmatch(r"localhost|::1|127(\.\d+){3}", host) is not None


def _check_host(host: str) -> str:
    label = r"[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?"
    if len(host) > 253 or host == "0.0.0.0" or not re.fullmatch(rf"{label}(\.{label})*", host):
        raise ValueError("give the name or IPv4 address that entrants will use, with no port")
    return host


class Entrant(BaseModel):
    """One person in a contest, with their login and secrets."""

    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)

    name: str
    """The name in the roster, which may be any text."""
    login: Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9-]{0,39}$")]
    """The broker's user name, and the name of their faction. It is public, and never reused."""
    alias: str | None = None
    """Their public name, unless the contest shows real names."""
    student_id: str | None = None
    email: str | None = None
    """The id and the email address come from the roster, and only the organiser sees them."""
    other_ids: tuple[str, ...] = ()
    """The roster's user names and numbers, by which a learning platform labels submissions."""
    password: Secret = Field(default_factory=_new_secret)
    token: Secret = Field(default_factory=_new_secret)
    """The secret in the entrant's private link to the viewer."""
    revoked: bool = False


class RoundSettings(BaseModel):
    """The organiser's choices for one ladder or graded round."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    name: str | None = None
    published: bool | None = None
    """By default, a ladder is public and a graded round is private."""


class ContestSettings(BaseModel):
    """The contents of contest.json."""

    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)

    name: str
    broker: Literal["rabbitmq", "activemq"] = "rabbitmq"
    host: Annotated[str, AfterValidator(_check_host)] = "localhost"
    """The name or address by which entrants reach this machine."""
    tls_port: Port = 61614
    engine_port: Port = 61615
    """For STOMP without TLS, on loopback only."""
    viewer_port: Port = 8000
    viewer_url: str | None = None
    """Where browsers reach the viewer, if that is through a proxy."""
    viewer_certificate: str | None = None
    viewer_key: str | None = None
    """The viewer's PEM files, from this folder. By default it has a self-signed certificate."""
    database: str | None = Field(default=None, repr=False)
    """A URL. By default, a SQLite file in the folder."""
    engine_password: Secret = Field(default_factory=_new_secret)
    organiser_token: str | None = Field(default=None, pattern=_SECRET, repr=False)
    """The secret in the link to the organiser's page, once `vbattle contest link` has made it."""
    real_names: bool = False
    """Whether the site shows real names, and new logins spell them."""
    deadline: AwareDatetime | None = None
    """When the site stops taking hand-ins."""
    baselines: tuple[str, ...] = ()
    """The built-in minds that stand on the ladder."""
    rounds: dict[str, RoundSettings] = {}
    """By the key of the run."""
    entrants: tuple[Entrant, ...] = ()

    @model_validator(mode="after")
    def _check_ports_and_logins(self) -> Self:
        if len({self.tls_port, self.engine_port, self.viewer_port}) < 3:
            raise ValueError("the broker, the engine and the viewer each need a port of their own")
        logins = [SERVICES_USER, *(entrant.login for entrant in self.entrants)]
        if len(set(logins)) < len(logins):
            raise ValueError(f"each entrant needs a login of its own, other than {SERVICES_USER}")
        return self


class Contest:
    """An existing contest's folder. Other processes may change its settings: see `refresh`."""

    def __init__(self, folder: str | Path) -> None:
        """Read the settings. Raises InputError if they are missing or invalid."""
        self.folder = Path(folder).absolute()
        self._file = self.folder / SETTINGS_FILE
        if not os.path.isfile(self._file):  # noqa: PTH113 (Path's raises if it may not look.)
            raise InputError(
                f"{printable(str(folder))} is not a contest's folder: it has no readable "
                f"{SETTINGS_FILE}. Make one with: vbattle contest init ROSTER DIR"
            )
        self.refresh()

    @classmethod
    def create(cls, folder: Path, settings: ContestSettings) -> "Contest":
        """Write contest.json, and no other file."""
        write_private(folder / SETTINGS_FILE, settings.model_dump_json(indent=2) + "\n")
        return cls(folder)

    def refresh(self) -> None:
        """Read the settings again. If they are invalid, raise InputError and keep the old ones."""
        settings = read_document(self._file).validate(ContestSettings)
        if "real_names" not in settings.model_fields_set:  # 0.1.0 had no aliases.
            settings = settings.model_copy(update={"real_names": True})
        self.settings: ContestSettings = settings

    @contextmanager
    def changing(self, then: Callable[[Self], None] | None = None) -> Iterator[dict[str, object]]:
        """Read the settings afresh, yield a dict to fill with changes to them, and save those.

        The lock keeps one of two simultaneous changes, perhaps a revocation, from being lost.
        `then` is called with the saved contest, before the lock ends.
        """
        if_held = "another command is changing the contest"
        with locked(self.folder / "contest.lock", _LOCK_SECONDS, if_held):
            self.refresh()
            changes: dict[str, object] = {}
            yield changes
            if (changed := self.settings.model_copy(update=changes)) != self.settings:
                self.settings = Contest.create(self.folder, changed).settings
            if then:
                then(self)

    @property
    def entrants(self) -> list[Entrant]:
        """The entrants who may play. `settings.entrants` has the revoked too."""
        return [entrant for entrant in self.settings.entrants if not entrant.revoked]

    @property
    def broker_url(self) -> str:
        """The engine's URL, whose login may read and write everything. Compose sets the host."""
        host = os.environ.get("VBATTLE_CONTEST_BROKER_HOST") or "127.0.0.1"
        login = f"{SERVICES_USER}:{self.settings.engine_password}"
        return f"stomp://{login}@{host}:{self.settings.engine_port}?contest=true"

    @property
    def database_url(self) -> str:
        """The database's URL or path, as `Store` and `--db` take it."""
        return self.settings.database or str(self.folder / "results.db")

    def make_database_file(self) -> None:
        """Make results.db, if it is used, so that it belongs to the folder's owner and not root."""
        if not self.settings.database:
            with suppress(OSError):  # Opening it will say what is wrong.
                (path := Path(self.database_url)).touch(mode=0o600, exist_ok=False)
                give_to_folder_owner(path)

    @property
    def scenario(self) -> Path:
        """The organiser's tournament file, with two factions whose minds the entrants replace."""
        return self.folder / "scenario.yaml"

    @property
    def hand_ins(self) -> Path:
        """The folder of what entrants hand in on the site, with a folder for each login."""
        return self.folder / "hand-ins"

    @property
    def listening_address(self) -> str:
        """The address to listen on: 0.0.0.0, unless the public host is a loopback address."""
        host = self.settings.host
        return host.replace("localhost", "127.0.0.1") if is_loopback(host) else "0.0.0.0"

    @property
    def viewer_url(self) -> str:
        """The URL of the public leaderboard, with no slash at the end."""
        scheme = "http" if is_loopback(self.settings.host) else "https"
        default = f"{scheme}://{self.settings.host}:{self.settings.viewer_port}"
        return (self.settings.viewer_url or default).rstrip("/")

    def link_for(self, entrant: Entrant) -> str:
        """Return an entrant's private link to the viewer."""
        return f"{self.viewer_url}/?token={entrant.token}"


def locked(path: Path, seconds: float, if_held: str) -> AbstractContextManager[object]:
    """Take a lock file, or after `seconds` raise a VBattleError with the message `if_held`.

    The lock ends with the context that is returned, or with its holder's process.
    """
    try:
        lock = FileLock(path, timeout=seconds).acquire()
        give_to_folder_owner(path)
        return lock
    except Timeout:
        raise VBattleError(if_held) from None
    except OSError as error:
        raise VBattleError(f"cannot write in {path.parent}: {error.strerror}") from error
