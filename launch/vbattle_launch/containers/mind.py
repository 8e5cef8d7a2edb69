"""A mind in a container, from its image to its removal."""

import inspect
import io
import secrets
import threading
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from vbattle_launch.containers import sidecar
from vbattle_launch.containers.docker_client import DockerClient, Streams
from vbattle_launch.containers.stomp_proxy import FrameFilter, StompProxy
from vbattle_launch.mind_process import MindProgram
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.files.army import Limits

HATCH_IMAGE = "python:3.13-alpine"
MOST_LOG_BYTES = 8 << 20

_HATCH_LIMITS = Limits(cpus=1, megabytes=64, processes=32)
_HATCH_USER = "65533"  # Not root or nobody, which a mind is likely to be.
_LOST = 125  # As `docker run` exits when the fault is Docker's.


class MindContainer(MindProgram):
    """Each start is a new container, of the image that the name meant at first."""

    def __init__(self, image: str, limits: Limits, settings: Mapping[str, str], log: Path) -> None:
        super().__init__(settings, log)
        self._name, self._limits = image, limits
        self._pass = FrameFilter(settings)
        self._running = ExitStack()
        self._ending: _Ending | None = None

    def start(self) -> None:
        self.stop()
        with ExitStack() as stack:
            engine = DockerClient()
            stack.callback(engine.close)
            engine.sweep()
            image = engine.image(self.fingerprint or self._name)
            self.fingerprint = image["Id"]
            name = f"vbattle-mind-{secrets.token_hex(6)}"
            try:
                hatch_id, port = self._open_hatch(stack, engine, f"{name}-hatch")
            except InputError as error:  # No fault of this mind's.
                raise VBattleError(str(error)) from None
            environment = self._environment(port)
            stack.callback(engine.remove, name)  # By name, in case the reply never comes.
            mind = engine.create(name, image, self._limits, hatch_id, environment=environment)
            output = engine.start(mind, is_hatch=False)
            ending = _Ending()
            _attend(stack, output, lambda: ending.follow(engine, mind, output, self.log))
            stack.callback(engine.remove, mind)  # First of all, since the thread waits for it.
            self._ending, self._running = ending, stack.pop_all()

    def stop(self, grace_seconds: float = 0) -> None:
        ending, self._ending = self._ending, None
        with self._running:
            if ending:
                ending.has_come.wait(grace_seconds)

    @property
    def status(self) -> int | None:
        return self._ending.status if self._ending else None

    def _exit_reason(self, status: int) -> str:
        if self._ending and self._ending.is_out_of_memory:
            return f"went over its {self._limits.megabytes} MB of memory"
        return super()._exit_reason(status)

    def _open_hatch(self, stack: ExitStack, engine: DockerClient, name: str) -> tuple[str, int]:
        image = engine.image(HATCH_IMAGE)
        options: dict[str, Any] = {
            "command": ["python", "-I", "-c", inspect.getsource(sidecar)],
            "user": _HATCH_USER,
            "stdin_open": True,  # Docker closes it when we disconnect, however that comes about.
        }
        stack.callback(engine.remove, name)
        container = engine.create(name, image, _HATCH_LIMITS, **options)
        streams = stack.enter_context(engine.start(container, is_hatch=True))
        output = io.BufferedReader(streams)
        port = output.readline(10).strip()
        if not port.isdigit():
            raise VBattleError(f"the container that leads to the broker ({HATCH_IMAGE}) has exited")
        _attend(stack, streams, lambda: StompProxy(self._pass, streams.send).serve(output))
        return container, int(port)

    def _environment(self, port: int) -> dict[str, str]:
        """The porter swaps this login for the real one, and adds TLS if the broker has it."""
        url = f"stomp://mind:mind@127.0.0.1:{port}?heartbeat={self._pass.address.heartbeat_seconds}"
        return {**self._settings, "VBATTLE_BROKER": url, "PYTHONUNBUFFERED": "1"}


class _Ending:
    """How one container ended, once it has."""

    def __init__(self) -> None:
        self.has_come = threading.Event()
        self.status: int | None = None
        self.is_out_of_memory = False

    def follow(self, engine: DockerClient, container: str, output: Streams, log: Path) -> None:
        status = _LOST
        try:
            _copy(output, log)
            status, self.is_out_of_memory = engine.wait(container)
        except (VBattleError, OSError):
            pass
        self.status = status
        self.has_come.set()


def _copy(output: Streams, log: Path) -> None:
    with log.open("ab", buffering=0) as file:
        room = MOST_LOG_BYTES - file.tell()
        while data := output.read(1 << 16):
            if room > 0:
                file.write(data[:room])
                room -= len(data)
                if room <= 0:
                    file.write(b"\n[The log is full. The rest is left out.]\n")


def _attend(stack: ExitStack, streams: Streams, work: Callable[[], None]) -> None:
    """Do work on a container's streams, on a thread that ends when the stack closes."""
    thread = threading.Thread(target=work, name="container", daemon=True)
    thread.start()
    stack.callback(streams.close)
    stack.callback(thread.join, 5)
    stack.callback(streams.hang_up)
