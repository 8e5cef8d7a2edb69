"""The connection to a database: its address, the version of its tables, and transactions."""

import math
import re
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, inspect, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from vbattle_recorder import migrations, tables, views
from vbattle_recorder.errors import TryAgainError, translate_error
from vbattle_schemas.errors import InputError, require
from vbattle_schemas.records.results import NotFoundError

_DRIVERS = {
    "sqlite": "sqlite",
    "postgresql": "postgresql+psycopg",
    "postgres": "postgresql+psycopg",
    "mysql": "mysql+pymysql",
    "mariadb": "mysql+pymysql",
}
_EXAMPLE = "give a file, or a URL such as postgresql://USER:PASSWORD@HOST/NAME or mysql://…"
_MIGRATION_LOCK = int.from_bytes(b"vbattle")


class Database:
    """A database that connects when first used, and again whenever the connection is lost.

    `timeout` is how many seconds to wait for a lock or a connection.
    """

    def __init__(self, address: str | Path, timeout: float) -> None:
        self._url, self.name = _parse_address(address)
        self._timeout = timeout
        self._engine = _create_engine(self._url, timeout)
        self.dialect = self._engine.dialect.name
        self.file = Path(str(self._url.database)) if self.dialect == "sqlite" else None
        self._is_open = False
        self._opening = threading.Lock()

    @contextmanager
    def transaction(self, *, write: bool = False) -> Iterator[Connection]:
        """A connection that commits at the end. A driver's errors become VBattleErrors."""
        self.open(create=write)
        with self._begin(write=write) as connection:
            yield connection

    def open(self, *, create: bool) -> None:
        """Connect, and migrate the tables if they are old.

        Raises NotFoundError if there are no tables and `create` is false, and InputError if they
        belong to another program or a newer vBattle.
        """
        with self._opening:
            if self._is_open:
                return
            if self.file and not create and not self.file.exists():
                raise NotFoundError(
                    f"there is no database at {self.name}: run a tournament first, as with "
                    "`vbattle run duel`, or give --db"
                )
            with self._begin(write=False) as connection:
                is_current = self._is_current(connection, create)
            if not is_current:
                self._migrate(create)
            if self.dialect == "sqlite" and create:
                self._enable_wal()
            self._is_open = True

    def shrink(self) -> None:
        """Give a SQLite file's free space back, if it is much and nothing is in the way."""
        with suppress(DBAPIError), self._engine.connect() as connection:
            free, pages = (
                connection.exec_driver_sql(f"PRAGMA {name}_count").scalar_one()
                for name in ("freelist", "page")
            )
            if 4 * free > pages:
                connection.exec_driver_sql("VACUUM")

    def close(self) -> None:
        self._engine.dispose()

    @contextmanager
    def _begin(self, *, write: bool) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                if self.dialect == "sqlite":
                    # Only a lock that is taken at the start is waited for.
                    connection.exec_driver_sql("BEGIN IMMEDIATE" if write else "BEGIN")
                elif self.dialect == "postgresql":
                    milliseconds = math.ceil(self._timeout * 1000)
                    connection.exec_driver_sql(f"SET LOCAL lock_timeout = {milliseconds}")
                yield connection
        except DBAPIError as error:
            raise translate_error(error.orig or error, self.dialect, self.name) from error
        except self._engine.dialect.loaded_dbapi.Error as error:
            raise translate_error(error, self.dialect, self.name) from error

    def _is_current(self, connection: Connection, create: bool) -> bool:
        """Whether the tables are up to date. Raises if they cannot be made so."""
        revision = migrations.revision_of(connection)
        if revision is None:
            found = inspect(connection)
            present = {*found.get_table_names(), *found.get_view_names()}
            ours = {*tables.metadata.tables, *views.NAMES}
            # On a server we can live beside other tables, but a file with any is someone else's.
            others = present if self.dialect == "sqlite" else present & ours
            if others and migrations.VERSION_TABLE not in present:
                raise InputError(
                    f"the database {self.name} belongs to another program: it has a table "
                    f"{min(others)!r} that vBattle did not make. Give another with --db"
                )
            if not create:
                raise NotFoundError(f"the database {self.name} holds no vBattle results yet")
        elif revision not in migrations.REVISIONS:
            raise InputError(
                f"the database {self.name} was written by a newer vBattle (its tables are at "
                f"version {revision!r}, ours at {migrations.REVISIONS[-1]!r}). Upgrade vBattle"
            )
        return revision == migrations.REVISIONS[-1] and not migrations.has_old_rows(connection)

    def _migrate(self, create: bool) -> None:
        with self._migrating() as connection:
            if not self._is_current(connection, create):
                migrations.upgrade(connection)
            is_done = not migrations.has_old_rows(connection)
        if not is_done:
            from vbattle_recorder.migrations.old_rows import move_old_rows

            move_old_rows(self._migrating, self.name)

    @contextmanager
    def _migrating(self) -> Iterator[Connection]:
        with self._begin(write=True) as connection, self._migration_lock(connection):
            yield connection

    @contextmanager
    def _migration_lock(self, connection: Connection) -> Iterator[None]:
        """Hold a lock, since two runs may start on one new database at the same moment."""
        if self.dialect == "postgresql":
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
        if self.dialect != "mysql":
            yield
            return
        if not connection.exec_driver_sql(f"SELECT GET_LOCK('vbattle', {self._timeout})").scalar():
            raise TryAgainError(f"the database {self.name} is being set up by another program")
        try:
            yield
            connection.exec_driver_sql("COMMIT")
        finally:
            if not connection.invalidated:
                connection.exec_driver_sql("SELECT RELEASE_LOCK('vbattle')")

    def _enable_wal(self) -> None:
        """Let readers in while a run writes."""
        # The mode stays with the file. If another run is in the way, that run will set it.
        with suppress(DBAPIError), self._engine.connect() as connection:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")


def _parse_address(address: str | Path) -> tuple[URL, str]:
    """The URL to connect to, and a name for it that is safe to show."""
    if isinstance(address, Path) or not re.match(r"[\w+]{2,}:/", address):
        return _sqlite_address(str(address))
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        raise InputError(f"the database URL is malformed: {_EXAMPLE}") from None
    scheme = url.get_backend_name()
    if scheme not in _DRIVERS:
        raise InputError(f"{scheme}:// is not a database that vBattle can use: {_EXAMPLE}")
    if scheme == "sqlite":
        return _sqlite_address(url.database or "")
    if address.count("@") > 1:
        raise InputError("the database URL has more than one @: in a password, write it as %40")
    name = url.set(query={}).render_as_string(hide_password=True)
    if _DRIVERS[scheme].startswith("mysql") and not url.database:
        raise InputError(f"{name} names no database: add /NAME to it")
    return url.set(drivername=_DRIVERS[scheme]), name


def _sqlite_address(path: str) -> tuple[URL, str]:
    if path in ("", ":memory:"):
        raise InputError(f"the database has no name: {_EXAMPLE}")
    return URL.create("sqlite", database=str(Path(path).expanduser().absolute())), path


def _create_engine(url: URL, timeout: float) -> Engine:
    if url.drivername == "sqlite":
        return create_engine(url, creator=lambda: _connect_to_file(str(url.database), timeout))
    seconds = math.ceil(timeout)
    options = {"connect_timeout": str(seconds)}
    if url.get_backend_name() == "postgresql":
        require("psycopg", "postgres")
        options["client_encoding"] = "utf8"
    else:
        require("pymysql", "mysql")
        options["charset"] = "utf8mb4"
        options["init_command"] = (
            f"SET innodb_lock_wait_timeout = {seconds}, lock_wait_timeout = {seconds}, "
            f"group_concat_max_len = {16 << 20}"
        )
    return create_engine(
        url.set(query={**options, **url.query}),
        isolation_level="READ COMMITTED",
        pool_pre_ping=True,
    )


def _connect_to_file(path: str, timeout: float) -> sqlite3.Connection:
    connection = sqlite3.connect(
        path, timeout=timeout, isolation_level=None, check_same_thread=False
    )
    try:
        connection.execute("PRAGMA page_size = 16384")  # A new file's. Large pages fill faster.
        connection.execute("PRAGMA synchronous = NORMAL")
    except sqlite3.Error:
        connection.close()
        raise
    return connection
