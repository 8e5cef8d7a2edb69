"""The few things that we ask of a Docker engine, with errors that a user can act on."""

import contextlib
import io
import logging
import socket
import time
from collections.abc import Iterator
from typing import Any

import docker
from docker.errors import APIError, DockerException, NotFound
from docker.types import LogConfig
from docker.utils.socket import frames_iter

from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.files.army import Limits, without_passwords
from vbattle_schemas.reading import printable

log = logging.getLogger(__name__)

HATCH_LABEL = "vbattle.hatch"
"""On a mind, the id of its hatch. On a hatch, empty."""

_UNSTARTED_SECONDS = 600
_MEGABYTE = 1 << 20


class DockerClient:
    """The one that DOCKER_HOST names, or else the SDK's default."""

    def __init__(self) -> None:
        with _explained("cannot reach Docker, which a mind with an image needs"):
            self._client = docker.from_env()
        self._api = self._client.api

    def close(self) -> None:
        self._client.close()

    def image(self, name: str) -> dict[str, Any]:
        """Its description. It is pulled only if it is not here."""
        with _explained(f"cannot get the image {name}", InputError):
            try:
                found = self._client.images.get(name)
            except NotFound:
                log.info("pulling the image %s", name)
                found = self._client.images.pull(name)
        return dict(found.attrs)

    def create(
        self, name: str, image: dict[str, Any], limits: Limits, hatch: str = "", **options: Any
    ) -> str:
        """A confined container, and its id. It is a hatch unless it is given one to join."""
        joined = f"container:{hatch}" if hatch else None
        # An image's own volumes would be disk without limit. These count as its memory.
        folders = ["/tmp", *((image.get("Config") or {}).get("Volumes") or ())]
        confinement = self._api.create_host_config(
            nano_cpus=round(limits.cpus * 1e9),
            mem_limit=limits.megabytes * _MEGABYTE,
            memswap_limit=limits.megabytes * _MEGABYTE,  # Memory and swap together.
            pids_limit=limits.processes,
            network_mode=joined or "none",
            pid_mode=joined,
            read_only=True,
            tmpfs=dict.fromkeys(folders, f"exec,mode=1777,size={limits.megabytes}m"),
            cap_drop=["ALL"],
            security_opt=["no-new-privileges"],
            log_config=LogConfig(type=LogConfig.types.NONE),
            auto_remove=not hatch,  # A mind stays, to be asked why it ended.
        )
        with _explained("Docker cannot make the container", InputError):
            made = self._api.create_container(
                image["Id"],
                name=name,
                host_config=confinement,
                labels={HATCH_LABEL: hatch},
                healthcheck={"test": ["NONE"]},
                use_config_proxy=False,  # A proxy's URL may hold a password.
                **options,
            )
        for warning in made.get("Warnings") or ():
            log.warning("Docker says: %s", printable(warning))
        return str(made["Id"])

    def start(self, container: str, *, is_hatch: bool) -> "Streams":
        """It is attached first, so that nothing that it prints is lost."""
        wanted = {"stream": 1, "stdout": 1, "stdin" if is_hatch else "stderr": 1}
        with _explained("Docker cannot start the container", InputError):
            streams = Streams(self._api.attach_socket(container, wanted))
            try:
                self._api.start(container)
            except BaseException:
                streams.close()
                raise
        return streams

    def wait(self, container: str) -> tuple[int, bool]:
        """Its exit status, and whether it ran out of memory."""
        with _explained("lost touch with the container"):
            status = self._api.wait(container)["StatusCode"]
            return status, self._api.inspect_container(container)["State"]["OOMKilled"]

    def remove(self, container: str) -> None:
        """Kills it if it runs. This is for tidying up, so it raises nothing."""
        try:
            self._api.remove_container(container, v=True, force=True)
        except (DockerException, OSError) as error:
            # With these two, it has gone or is going.
            if not (isinstance(error, APIError) and error.status_code in (404, 409)):
                log.warning("cannot remove the container %s: %s", container, _cause(error))

    def sweep(self) -> None:
        """Remove what killed runs have left. A run that is alive has its hatches running."""
        with _explained("cannot list Docker's containers"):
            ours = self._api.containers(all=True, filters={"label": HATCH_LABEL})
        alive = {
            each["Id"]
            for each in ours
            if each["State"] in ("running", "paused")
            or (each["State"] == "created" and each["Created"] > time.time() - _UNSTARTED_SECONDS)
        }
        for each in ours:
            if (each["Labels"][HATCH_LABEL] or each["Id"]) not in alive:
                self.remove(each["Id"])


class Streams(io.RawIOBase):
    """Reads a container's output, and writes its input."""

    def __init__(self, attachment: Any) -> None:
        self._attachment = attachment
        # The SDK gives a socket's read-only file, unless it is over TLS, SSH or a named pipe.
        self._socket = getattr(attachment, "_sock", attachment)
        self._socket.settimeout(None)
        self._frames = frames_iter(attachment, tty=False)
        self._rest = b""

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        with contextlib.suppress(OSError, ValueError):
            self._rest = self._rest or next(self._frames, (0, b""))[1]
        size = min(len(buffer), len(self._rest))
        buffer[:size], self._rest = self._rest[:size], self._rest[size:]
        return size

    def send(self, data: bytes) -> None:
        self._socket.sendall(data)

    def hang_up(self) -> None:
        """Wakes whoever is reading or sending."""
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.hang_up()
        self._attachment.close()
        self._socket.close()
        super().close()


@contextlib.contextmanager
def _explained(failure: str, refusal: type[VBattleError] = VBattleError) -> Iterator[None]:
    """`refusal` is raised if the engine answered, and would not do it."""
    try:
        yield
    except (DockerException, OSError) as error:
        kind = refusal if isinstance(error, APIError) else VBattleError
        raise kind(f"{failure}: {_cause(error)}") from None


def _cause(error: BaseException) -> str:
    """The SDK wraps it in several layers of HTTP."""
    while not isinstance(error, APIError) and (inner := error.__cause__ or error.__context__):
        error = inner
    if isinstance(error, FileNotFoundError | ConnectionRefusedError):
        return "it is not installed or not running, or DOCKER_HOST is wrong"
    text = getattr(error, "explanation", None) or getattr(error, "strerror", None) or error
    return printable(without_passwords(str(text)))
