"""Launchers for RabbitMQ and ActiveMQ."""

import os
import shutil
import socket
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from vbattle_broker.config import activemq, rabbitmq, seat_settings
from vbattle_broker.config.settings import Login, TlsListener
from vbattle_launch.process import Package, candidates
from vbattle_launch.servers.server import HOST, USER, Server, free_port


class Broker(Server):
    """A server whose `port` and `url` are for STOMP.

    `seats` gives the password of each seat's own login. A contest's broker has a seat's limits
    but no seats, since its gateway admits the entrants. With either, no message outlasts a stop.
    Only RabbitMQ takes `tls`.
    """

    def __init__(
        self,
        *,
        port: int | None = None,
        tls: TlsListener | None = None,
        seats: Mapping[str, str] | None = None,
        is_contest: bool = False,
        folder: Path | None = None,
        password: str | None = None,
    ) -> None:
        super().__init__(port=port, folder=folder, password=password)
        self.tls = tls
        self.seats: Mapping[str, str] | None = {} if is_contest else seats
        self._flag = "contest" if is_contest else "seats"

    @property
    def url(self) -> str:
        return self._url("stomp", self.port, "" if self.seats is None else f"?{self._flag}=true")

    def settings_for(self, seat: str) -> dict[str, str]:
        """The variables with which a mind plays in one of the seats, without TLS."""
        password = (self.seats or {})[seat]
        return seat_settings(self.package.title.lower(), f"{HOST}:{self.port}", seat, password)

    def _ports(self) -> list[int]:
        return [self.port, *([self.tls.stomp_port] if self.tls else [])]

    def _forget_old_seats(self) -> None:
        """Delete the broker's data, which may hold a login that has been revoked."""
        if self.seats is not None and (data := self.folder / "data").exists():
            shutil.rmtree(data)

    def _is_ready(self) -> bool:
        frame = f"CONNECT\naccept-version:1.2\nhost:/\nlogin:{USER}\npasscode:{self.password}\n\n\0"
        with socket.create_connection((HOST, self.port), timeout=5) as connection:
            connection.sendall(frame.encode())
            ready = connection.recv(4096).startswith(b"CONNECTED")
            connection.sendall(b"DISCONNECT\n\n\0")
        if ready and self.tls:  # Its port opens a moment later.
            socket.create_connection((HOST, self.tls.stomp_port), timeout=5).close()
        return ready


class RabbitMQ(Broker):
    """A RabbitMQ node. It also speaks AMQP, unless it has seats."""

    package = Package("RabbitMQ", apt="rabbitmq-server", brew="rabbitmq", conda="rabbitmq-server")

    @cached_property
    def amqp_port(self) -> int:
        return free_port()

    def _ports(self) -> list[int]:
        amqp = [self.amqp_port, self.tls.amqp_port if self.tls else None]
        return super()._ports() + [port for port in amqp if port and self.seats is None]

    def _find_programs(self) -> None:
        # Debian's program on PATH is a wrapper that switches user.
        found = candidates("rabbitmq-server", "lib/rabbitmq/bin", "lib/rabbitmq/sbin")
        scripts = [path for path in found if not _is_debian_wrapper(path)]
        if not scripts:
            raise self.package.missing()
        self._script = scripts[0]
        self._epmd = self.package.find("epmd", "opt/erlang*/bin", "lib/erlang/bin")

    def _launch(self) -> None:
        self._forget_old_seats()
        self._write(
            rabbitmq.files(
                [Login(USER, self.password)],
                folder=str(self.folder),
                host=HOST,
                stomp_port=self.port,
                amqp_port=self.amqp_port,
                tls=self.tls,
                seats=self.seats,
            )
        )
        # Left to itself, Erlang starts a port mapper that stays for ever.
        epmd_port = str(free_port())
        self._spawn([self._epmd, "-address", HOST, "-port", epmd_port])
        no_busy_waiting = "+sbwt none +sbwtdcpu none +sbwtdio none"
        self._spawn(
            [self._script],
            {
                "HOME": str(self.folder),
                "PATH": os.pathsep.join([*os.get_exec_path(), str(self._epmd.parent)]),
                "ERL_EPMD_ADDRESS": HOST,
                "ERL_EPMD_PORT": epmd_port,
                "ERL_CRASH_DUMP_SECONDS": "0",
                "ERL_AFLAGS": f"{no_busy_waiting} -start_epmd false",
                "RABBITMQ_NODENAME": "vbattle@localhost",
                "RABBITMQ_DIST_PORT": str(free_port()),
                "RABBITMQ_CONF_ENV_FILE": str(self.folder / "none"),
                "RABBITMQ_CONFIG_FILE": str(self.folder / "rabbitmq.conf"),
                "RABBITMQ_ADVANCED_CONFIG_FILE": str(self.folder / "advanced.config"),
                "RABBITMQ_ENABLED_PLUGINS_FILE": str(self.folder / "enabled_plugins"),
                "RABBITMQ_MNESIA_BASE": str(self.folder / "data"),
                "RABBITMQ_LOG_BASE": str(self.folder / "log"),
                "RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS": (
                    f"{no_busy_waiting} -kernel inet_dist_use_interface {{127,0,0,1}}"
                ),
            },
        )


def _is_debian_wrapper(script: Path) -> bool:
    return b"su rabbitmq" in script.read_bytes()


class ActiveMQ(Broker):
    """An ActiveMQ Classic broker."""

    package = Package("ActiveMQ", apt="activemq", brew="activemq")

    def _find_programs(self) -> None:
        homes = [Path(home) for home in [os.environ.get("ACTIVEMQ_HOME")] if home]
        for script in candidates("activemq"):
            root = script.resolve().parent.parent
            homes += [root, root / "libexec", root / "share/activemq"]
        homes = [home for home in homes if (home / "bin/activemq.jar").is_file()]
        if not homes:
            raise self.package.missing()
        self._home = homes[0]
        # On macOS, /usr/bin/java may be a stub that only offers to install Java.
        javas = candidates("java", "opt/openjdk*/bin", "lib/jvm/bin")
        self._java = next(
            (java for java in javas if java.resolve() != Path("/usr/bin/java")), None
        ) or self.package.find("java")

    def _launch(self) -> None:
        self._forget_old_seats()
        data = self.folder / "data"
        self._write(
            activemq.files(
                [Login(USER, self.password)],
                data=str(data),
                host=HOST,
                stomp_port=self.port,
                seats=self.seats,
            )
        )
        self._spawn(
            [
                self._java,
                "-Xmx512m",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",  # Starts sooner, and is warm sooner.
                "-XX:-UsePerfData",
                "-XX:+ExitOnOutOfMemoryError",  # Rather than hang.
                f"-Dactivemq.home={self._home}",
                f"-Dactivemq.base={self.folder}",
                f"-Dactivemq.conf={self.folder}",
                f"-Dactivemq.data={data}",
                "-jar",
                self._home / "bin/activemq.jar",
                "start",
                "xbean:activemq.xml?validate=false",
            ]
        )


BROKERS: dict[str, type[Broker]] = {"rabbitmq": RabbitMQ, "activemq": ActiveMQ}
