"""A launcher for MariaDB, on which the recorder's support for MySQL is tested."""

import os
import shutil
import socket

from vbattle_launch.process import Package
from vbattle_launch.servers.server import HOST, USER, Server


class MariaDB(Server):
    """A MariaDB server, with a database called vbattle."""

    package = Package("MariaDB", apt="mariadb-server", brew="mariadb")

    @property
    def url(self):
        return self._url("mysql", self.port, "/vbattle")

    def _find_programs(self):
        self._mariadbd = self.package.find("mariadbd", "opt/mariadb*/bin", "libexec")
        self._install = self.package.find("mariadb-install-db", "opt/mariadb*/bin")

    def _launch(self):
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
            self._run_setup([*install, "--skip-test-db", *options])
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

    def _is_ready(self):
        with socket.create_connection((HOST, self.port), timeout=5) as connection:
            return connection.recv(4096)[4:5] == b"\x0a"  # The greeting of protocol version 10.


def _literal(text):
    return "'" + text.replace("\\", "\\\\").replace("'", "''") + "'"
