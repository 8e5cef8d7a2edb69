"""The launcher of a mind's container and its sidecar."""

import inspect
import io
import secrets
import threading
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import Any

from vbattle_broker.transport.frame_filter import FrameFilter
from vbattle_launch.containers import sidecar
from vbattle_launch.containers.docker_client import DockerClient, Streams
from vbattle_launch.containers.stomp_proxy import StompProxy
from vbattle_launch.mind_process import MindProgram
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.files.army import Limits

SIDECAR_IMAGE = "python:3.13-alpine"
MAX_LOG_BYTES = 8 << 20

_SIDECAR_LIMITS = Limits(cpus=1, megabytes=64, processes=32)
_SIDECAR_USER = "65533"  # Not root or nobody, which a mind is likely to be.
_DOCKER_FAILED = 125  # As `docker run` exits when the fault is Docker's.


class MindContainer(MindProgram):
    """A mind in a container. Each start makes a new one, of the image that the first start used."""

    def __init__(self, image: str, limits: Limits, settings: Mapping[str, str], log: Path) -> None:
        super().__init__(settings, log)
        self._name, self._limits = image, limits
        self._filter = FrameFilter(settings)
        self._running = ExitStack()
        self._watcher: _Watcher | None = None

    def start(self) -> None:
        self.stop()
        with ExitStack() as stack:
            docker = stack.enter_context(closing(DockerClient()))
            docker.remove_leftovers()
            image = docker.image(self.fingerprint or self._name)
            self.fingerprint = image["Id"]
            name = f"vbattle-mind-{secrets.token_hex(6)}"
            try:
                sidecar_id, port = self._start_sidecar(stack, docker, f"{name}-hatch")
            except InputError as error:  # No fault of this mind's.
                raise VBattleError(str(error)) from None
            environment = self._environment(port)
            stack.callback(docker.remove, name)  # By name, in case the reply never comes.
            mind = docker.create(name, image, self._limits, sidecar_id, environment=environment)
            output = docker.start(mind, is_sidecar=False)
            watcher = _Watcher()
            _start_thread(stack, output, lambda: watcher.follow(docker, mind, output, self.log))
            stack.callback(docker.remove, mind)  # First of all, since the thread waits for it.
            self._watcher, self._running = watcher, stack.pop_all()

    def stop(self, grace_seconds: float = 0) -> None:
        watcher, self._watcher = self._watcher, None
        with self._running:
            if watcher:
                watcher.exited.wait(grace_seconds)

    @property
    def status(self) -> int | None:
        return self._watcher.status if self._watcher else None

    def exit_reason(self, status: int) -> str:
        if self._watcher and self._watcher.is_out_of_memory:
            return f"went over its {self._limits.megabytes} MB of memory"
        return super().exit_reason(status)

    def _start_sidecar(self, stack: ExitStack, docker: DockerClient, name: str) -> tuple[str, int]:
        image = docker.image(SIDECAR_IMAGE)
        options: dict[str, Any] = {
            "command": ["python", "-I", "-c", inspect.getsource(sidecar)],
            "user": _SIDECAR_USER,
            "stdin_open": True,  # Docker closes it when we disconnect, however that comes about.
        }
        stack.callback(docker.remove, name)
        container = docker.create(name, image, _SIDECAR_LIMITS, **options)
        streams = stack.enter_context(docker.start(container, is_sidecar=True))
        output = io.BufferedReader(streams)
        port = output.readline(10).strip()
        if not port.isdigit():
            raise VBattleError(f"the mind's sidecar container ({SIDECAR_IMAGE}) has exited")
        _start_thread(stack, streams, lambda: StompProxy(self._filter, streams.send).serve(output))
        return container, int(port)

    def _environment(self, port: int) -> dict[str, str]:
        """The proxy swaps this login for the real one, and adds TLS if the broker has it."""
        heartbeat = self._filter.address.heartbeat_seconds
        url = f"stomp://mind:mind@127.0.0.1:{port}?heartbeat={heartbeat}"
        return {**self._settings, "VBATTLE_BROKER": url, "PYTHONUNBUFFERED": "1"}


class _Watcher:
    """The reader of one container's output and, in the end, of its exit status."""

    def __init__(self) -> None:
        self.exited = threading.Event()
        self.status: int | None = None
        self.is_out_of_memory = False

    def follow(self, docker: DockerClient, container: str, output: Streams, log: Path) -> None:
        """Copy the container's output to the log until it exits, and then record how."""
        status = _DOCKER_FAILED
        with suppress(VBattleError, OSError):
            _copy_to_log(output, log)
            status, self.is_out_of_memory = docker.wait(container)
        self.status = status
        self.exited.set()


def _copy_to_log(output: Streams, log: Path) -> None:
    with log.open("ab", buffering=0) as file:
        room = MAX_LOG_BYTES - file.tell()
        while data := output.read(1 << 16):
            if room > 0:
                file.write(data[:room])
                room -= len(data)
                if room <= 0:
                    file.write(b"\n[The log is full. The rest is left out.]\n")


def _start_thread(stack: ExitStack, streams: Streams, work: Callable[[], None]) -> None:
    """Do work on a container's streams, on a thread that ends when the stack closes."""
    thread = threading.Thread(target=work, name="container", daemon=True)
    thread.start()
    stack.callback(streams.close)
    stack.callback(thread.join, 5)
    stack.callback(streams.disconnect)
