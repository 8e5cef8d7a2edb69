"""The launcher for PostgreSQL."""

import os
import shutil

from vbattle_launch.process import Package
from vbattle_launch.servers.server import HOST, USER, Server


class PostgreSQL(Server):
    """A PostgreSQL server. Under root it runs as `nobody`, who must be able to reach its folder."""

    package = Package("PostgreSQL", apt="postgresql", brew="postgresql@17", conda="postgresql")
    stop_signal = "SIGINT"
    # As abrupt for the data as SIGKILL, which would leave workers and shared memory behind.
    crash_signal = "SIGQUIT"

    @property
    def url(self) -> str:
        return self._url("postgresql", self.port, "/postgres")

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
            self._run_setup([self._initdb, "-D", unfinished, *login, *options])
            unfinished.rename(data)
        # What a temporary server writes need outlive only the server, not the machine.
        syncing = ["-F"] if self._temporary else []
        self._spawn(
            [self._postgres, "-D", data, "-h", HOST, "-p", str(self.port), "-k", "", *syncing]
        )

    def _is_ready(self) -> bool:
        lines = (self.folder / "data/postmaster.pid").read_text().split()
        return lines[:1] == [str(self._processes[-1].pid)] and lines[-1] == "ready"
