"""Throw-away PostgreSQL and MariaDB."""

import os
import shutil
import socket

from vbattle_launch.process import Package
from vbattle_launch.servers.server import HOST, USER, Server


class PostgreSQL(Server):
    """Under root it runs as `nobody`, who must be able to reach a given folder."""

    package = Package("PostgreSQL", apt="postgresql", brew="postgresql@17", conda="postgresql")
    stop_signal = "SIGINT"
    # As abrupt for the data as SIGKILL, which would leave workers and shared memory behind.
    crash_signal = "SIGQUIT"

    @property
    def url(self) -> str:
        return self.database_url("postgres")

    def database_url(self, name: str) -> str:
        return self._url("postgresql", self.port, f"/{name}")

    def _find_programs(self) -> None:
        places = ("/usr/lib/postgresql/*/bin", "opt/postgresql*/bin", "/usr/pgsql-*/bin")
        self._initdb = self.package.find("initdb", *places).resolve()
        beside = self._initdb.with_name("postgres")
        self._postgres = beside if beside.exists() else self.package.find("postgres", *places)

    def _user(self) -> tuple[int, int] | None:
        if os.geteuid() != 0:
            return None
        import pwd

        nobody = pwd.getpwnam("nobody")
        return nobody.pw_uid, nobody.pw_gid

    def _launch(self) -> None:
        data, password = self.folder / "data", self.folder / "password"
        if user := self._user():
            os.chown(self.folder, *user)
            os.chown(password, *user)
        if not data.exists():
            unfinished = self.folder / "new-data"
            shutil.rmtree(unfinished, ignore_errors=True)
            login = [f"--username={USER}", f"--pwfile={password}", "--auth=scram-sha-256"]
            options = ["--encoding=UTF8", "--no-locale", "--no-sync"]
            self._prepare([self._initdb, "-D", unfinished, *login, *options])
            unfinished.rename(data)
        # What a throw-away server writes need outlive only the server, not the machine.
        syncing = ["-F"] if self._temporary else []
        self._spawn(
            [self._postgres, "-D", data, "-h", HOST, "-p", str(self.port), "-k", "", *syncing]
        )

    def _is_ready(self) -> bool:
        lines = (self.folder / "data/postmaster.pid").read_text().split()
        return lines[:1] == [str(self._children[-1].pid)] and lines[-1] == "ready"


class MariaDB(Server):
    package = Package("MariaDB", apt="mariadb-server", brew="mariadb")

    @property
    def url(self) -> str:
        return self.database_url("vbattle")

    def database_url(self, name: str) -> str:
        return self._url("mysql", self.port, f"/{name}")

    def _find_programs(self) -> None:
        self._mariadbd = self.package.find("mariadbd", "opt/mariadb*/bin", "libexec")
        self._install = self.package.find("mariadb-install-db", "opt/mariadb*/bin")

    def _launch(self) -> None:
        data = self.folder / "data"
        options = ["--innodb-log-file-size=16M", "--skip-name-resolve"]
        if self._temporary:
            options.append("--innodb-flush-log-at-trx-commit=2")
        if os.geteuid() == 0:
            options.append("--user=root")
        if not data.exists():
            unfinished = self.folder / "new-data"
            shutil.rmtree(unfinished, ignore_errors=True)
            install = [str(self._install), "--no-defaults", f"--datadir={unfinished}"]
            self._prepare([*install, "--skip-test-db", *options])
            unfinished.rename(data)
        account = f"'{USER}'@'{HOST}'"
        self._write(
            {
                "init.sql": "CREATE DATABASE IF NOT EXISTS vbattle;\n"
                f"CREATE OR REPLACE USER {account} IDENTIFIED BY {_literal(self.password)};\n"
                f"GRANT ALL ON *.* TO {account};\n"
            }
        )
        self._spawn(
            [
                self._mariadbd,
                "--no-defaults",
                f"--datadir={data}",
                f"--bind-address={HOST}",
                f"--port={self.port}",
                "--socket=mariadb.sock",  # Relative, as a socket's whole path must be short.
                f"--init-file={self.folder / 'init.sql'}",
                "--character-set-server=utf8mb4",
                *options,
            ]
        )

    def _is_ready(self) -> bool:
        with socket.create_connection((HOST, self.port), timeout=5) as link:
            return link.recv(4096)[4:5] == b"\x0a"  # The greeting of protocol version 10.


def _literal(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'"
