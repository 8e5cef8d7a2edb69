"""The few calls that vBattle makes to Docker, with errors that a user can act on."""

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

SIDECAR_LABEL = "vbattle.hatch"
"""On a mind's container, the id of its sidecar. On a sidecar, empty."""

_UNSTARTED_SECONDS = 600
_MEGABYTE = 1 << 20


class DockerClient:
    """A client of the Docker daemon that DOCKER_HOST names, or else the SDK's default.

    Its methods raise InputError if Docker refuses an image or a container, or else VBattleError.
    """

    def __init__(self) -> None:
        with _explained("cannot reach Docker, which a mind with an image needs"):
            self._client = docker.from_env()
        self._api = self._client.api

    def close(self) -> None:
        self._client.close()

    def image(self, name: str) -> dict[str, Any]:
        """An image's description. The image is pulled only if Docker does not have it."""
        with _explained(f"cannot get the image {name}", InputError):
            try:
                found = self._client.images.get(name)
            except NotFound:
                log.info("pulling the image %s", name)
                found = self._client.images.pull(name)
        return dict(found.attrs)

    def create(
        self, name: str, image: dict[str, Any], limits: Limits, sidecar_id: str = "", **options: Any
    ) -> str:
        """Create a confined container, and return its id. Without a sidecar to join, it is one."""
        joined = f"container:{sidecar_id}" if sidecar_id else None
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
            auto_remove=not sidecar_id,  # A mind stays, to be asked why it ended.
        )
        with _explained("Docker cannot make the container", InputError):
            created = self._api.create_container(
                image["Id"],
                name=name,
                host_config=confinement,
                labels={SIDECAR_LABEL: sidecar_id},
                healthcheck={"test": ["NONE"]},
                use_config_proxy=False,  # A proxy's URL may hold a password.
                **options,
            )
        for warning in created.get("Warnings") or ():
            log.warning("Docker says: %s", printable(warning))
        return str(created["Id"])

    def start(self, container: str, *, is_sidecar: bool) -> "Streams":
        """Start a container. Its streams are attached first, so that no output is lost."""
        wanted = {"stream": 1, "stdout": 1, "stdin" if is_sidecar else "stderr": 1}
        with _explained("Docker cannot start the container", InputError):
            streams = Streams(self._api.attach_socket(container, wanted))
            try:
                self._api.start(container)
            except BaseException:
                streams.close()
                raise
        return streams

    def wait(self, container: str) -> tuple[int, bool]:
        """Wait for a container to exit. Returns its status, and whether it ran out of memory."""
        with _explained("lost touch with the container"):
            status = self._api.wait(container)["StatusCode"]
            return status, self._api.inspect_container(container)["State"]["OOMKilled"]

    def remove(self, container: str) -> None:
        """Remove a container, killing it if it runs. This is for tidying up, so it never raises."""
        try:
            self._api.remove_container(container, v=True, force=True)
        except (DockerException, OSError) as error:
            # With these two, it has gone or is going.
            if not (isinstance(error, APIError) and error.status_code in (404, 409)):
                log.warning("cannot remove the container %s: %s", container, _cause(error))

    def remove_leftovers(self) -> None:
        """Remove what killed runs have left. A run that is alive has its sidecars running."""
        with _explained("cannot list Docker's containers"):
            ours = self._api.containers(all=True, filters={"label": SIDECAR_LABEL})
        alive = {
            each["Id"]
            for each in ours
            if each["State"] in ("running", "paused")
            or (each["State"] == "created" and each["Created"] > time.time() - _UNSTARTED_SECONDS)
        }
        for each in ours:
            if (each["Labels"][SIDECAR_LABEL] or each["Id"]) not in alive:
                self.remove(each["Id"])


class Streams(io.RawIOBase):
    """A container's output as a readable file, and its input through `send`."""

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

    def disconnect(self) -> None:
        """Shut the socket down, which wakes any thread that is reading or sending."""
        with contextlib.suppress(OSError):
            self._socket.shutdown(socket.SHUT_RDWR)

    def close(self) -> None:
        self.disconnect()
        self._attachment.close()
        self._socket.close()
        super().close()


@contextlib.contextmanager
def _explained(failure: str, if_refused: type[VBattleError] = VBattleError) -> Iterator[None]:
    """Reword the SDK's errors. `if_refused` is raised if Docker answered, and would not do it."""
    try:
        yield
    except (DockerException, OSError) as error:
        kind = if_refused if isinstance(error, APIError) else VBattleError
        raise kind(f"{failure}: {_cause(error)}") from None


def _cause(error: BaseException) -> str:
    """The root cause, which the SDK wraps in several layers of HTTP."""
    while not isinstance(error, APIError) and (inner := error.__cause__ or error.__context__):
        error = inner
    if isinstance(error, FileNotFoundError | ConnectionRefusedError):
        return "it is not installed or not running, or DOCKER_HOST is wrong"
    text = getattr(error, "explanation", None) or getattr(error, "strerror", None) or error
    return printable(without_passwords(str(text)))
