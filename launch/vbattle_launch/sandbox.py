"""Minds confined by bubblewrap, which see only programs, their own folders and no network."""

import inspect
import os
import shutil
import site
import socket
import subprocess
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from importlib.metadata import distribution
from importlib.util import find_spec
from pathlib import Path
from tempfile import mkdtemp

from vbattle_broker.endpoint.server import StompEndpoint
from vbattle_launch import sandbox_entry
from vbattle_launch.mind_process import MindProcess
from vbattle_launch.process import MissingProgramError
from vbattle_schemas.errors import InputError
from vbattle_schemas.reading import printable

PROJECT, HOME = "/sandbox/project", "/sandbox/home"
"""Where a mind finds its own folders."""

_START_SECONDS = 60
_ISOLATION = (
    *("--unshare-all", "--unshare-user", "--uid", "1000", "--gid", "1000", "--cap-drop", "ALL"),
    *("--hostname", "localhost", "--die-with-parent", "--new-session"),
    *("--proc", "/proc", "--dev", "/dev"),
)
_SYSTEM = ("usr", "bin", "sbin", "lib", "lib32", "lib64", "nix/store")
# Only what runtimes need of /etc, since the organiser may be able to read secrets there.
_SETTINGS = ("alternatives", "ld.so.*", "localtime", "hosts", "java*", ".java", "perl", "R", "mono")
_TOOLCHAINS = ("node", "java", "go", "perl", "ruby", "python3", "cargo", "dotnet", "julia")
_TOOLCHAIN_PARTS = ["bin", "lib", "lib64", "libexec", "include", "conf", "pkg", "src"]
_TOOLCHAIN_PARTS += ["pyvenv.cfg", "go.env", "VERSION", "release"]


class Sandbox:
    """What every confined mind may read of this machine."""

    def __init__(self, hidden: Iterable[Path], shared: Iterable[Path] = ()) -> None:
        """`hidden` paths stay so even inside a folder of programs. `shared` ones can be read.

        Raises MissingProgramError unless bubblewrap is installed, and this machine lets it work.
        """
        program = shutil.which("bwrap") if sys.platform == "linux" else None
        if not program:
            raise MissingProgramError(
                "bubblewrap is not installed. On Linux: sudo apt install bubblewrap"
            )
        self._options = [program, *_ISOLATION, *_mounts([*_programs(), *shared], hidden)]
        trial = [*self._options, sys.executable, "-I", "-S", "-c", ""]
        done = subprocess.run(trial, capture_output=True, env={}, check=False)
        if done.returncode:
            cause = printable(done.stderr.decode(errors="replace").strip()[-300:])
            raise MissingProgramError(f"bubblewrap does not work on this machine ({cause})")

    def command(
        self, arguments: Sequence[str], project: Path, scratch: Path, port: int
    ) -> list[str]:
        """Return the command that runs a program inside, where it can write only these folders."""
        (scratch / "home").mkdir(parents=True, exist_ok=True)
        # Its /tmp is new at each start, so no link of the mind's can divert a mount under it.
        own = {PROJECT: project, HOME: scratch / "home", "/tmp": Path(mkdtemp(dir=scratch))}
        binds = [word for inside, path in own.items() for word in ("--bind", str(path), inside)]
        entry = [sys.executable, "-I", "-S", "-c", inspect.getsource(sandbox_entry), str(port)]
        program, *options = self._options
        return [
            program,
            *binds,
            *options,
            "--remount-ro",
            "/",
            "--chdir",
            PROJECT,
            *entry,
            *arguments,
        ]


class SandboxedMind(MindProcess):
    """A mind that is a command in a sandbox. The endpoint is all that it can connect to."""

    def __init__(
        self,
        command: str | Sequence[str],
        project: Path,
        settings: Mapping[str, str],
        log: Path,
        *,
        scratch: Path,
        sandbox: Sandbox,
        endpoint: StompEndpoint,
    ) -> None:
        """Its home and its /tmp are made in the folder `scratch`."""
        places = {"HOME": HOME, "TMPDIR": "/tmp", "PYTHONUSERBASE": site.getuserbase()}
        super().__init__(command, project, {**settings, **places}, log, inherit=False)
        self._confined = partial(sandbox.command, self._arguments, project, scratch, endpoint.port)
        self._endpoint = endpoint
        self._listening = ExitStack()

    def start(self) -> None:
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                self._launch(self._confined(), theirs.fileno())
            ours.settimeout(_START_SECONDS)
            descriptors: list[int] = []
            with suppress(OSError):
                descriptors = socket.recv_fds(ours, 1, 1)[1]
        if not descriptors:
            raise InputError(f"the sandbox did not start:{self._tail()}")
        listener = socket.socket(fileno=descriptors[0])
        self._listening.enter_context(self._endpoint.also_accepting(listener))

    def stop(self, grace_seconds: float = 0) -> None:
        with self._listening:
            super().stop(grace_seconds)


def _programs() -> Iterator[Path]:
    """Yield the system's programs, this Python, vBattle, and the toolchains on PATH."""
    yield from (Path("/", name) for name in _SYSTEM)
    yield from (path for pattern in _SETTINGS for path in Path("/etc").glob(pattern))
    found = [Path(path) for path in map(shutil.which, _TOOLCHAINS) if path]
    roots = {path.resolve().parent.parent for path in found} - {Path.home(), Path("/")}
    roots |= {Path(sys.prefix), Path(sys.base_prefix), Path(sys.base_prefix).resolve()}
    yield from (root / part for root in roots for part in _TOOLCHAIN_PARTS)
    yield from found
    if site.ENABLE_USER_SITE:
        yield Path(site.getusersitepackages())
    for package in (distribution("vbattle").read_text("top_level.txt") or "").split():
        if spec := find_spec(package):  # An editable install is outside Python's own folders.
            yield from map(Path, spec.submodule_search_locations or ())


def _mounts(readable: Iterable[Path], hidden: Iterable[Path]) -> list[str]:
    """Return the options that mount each path in its own place, the outermost first."""
    paths = {path.absolute() for path in readable if os.access(path, os.R_OK)}
    outermost = {path for path in paths if paths.isdisjoint(path.parents)}
    mounts = {path: ["--ro-bind", str(path)] for path in outermost}
    for secret in (path.resolve() for path in hidden if path.exists()):
        for path in outermost:
            if secret.is_relative_to(real := path.resolve()):
                cover = ["--tmpfs"] if secret.is_dir() else ["--ro-bind", os.devnull]
                mounts[path / secret.relative_to(real)] = cover
    return [word for path in sorted(mounts) for word in (*mounts[path], str(path))]
