"""The jobs of the commands that start a broker. Each is timed from when its servers are idle."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from benchmarks.scaling import inputs
from benchmarks.scaling.jobs import Action, job
from benchmarks.scaling.measure import seconds_of_children
from vbattle_recorder.store import Store
from vbattle_schemas.errors import VBattleError

VBATTLE = [sys.executable, "-m", "vbattle"]
_PATIENCE_SECONDS = 300


@contextmanager
def running(*words: str | Path) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen([*VBATTLE, *words]) as process:
        try:
            yield process
        finally:
            process.terminate()


def wait_until(is_ready: Callable[[], bool], process: subprocess.Popen[bytes]) -> None:
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not is_ready():
        if process.poll() is not None or time.monotonic() > deadline:
            raise RuntimeError(f"{process.args!r} ended, or took too long")
        time.sleep(0.5)


def is_idle() -> bool:
    before = seconds_of_children()
    time.sleep(1)
    return seconds_of_children() - before < 0.1


@job(("vbattle up", "vbattle recorder"), 1000, "battles", servers=True)
def up(battles: int) -> Iterator[Action]:
    file = inputs.written(inputs.duels(battles, {"remote": "alice"}, lanes=100))
    seat = Path("vbattle-stack/seats/alice.env")
    with running("up", file, "--once", "--port", "0") as stack:
        wait_until(lambda: seat.exists() and is_idle(), stack)

        def play() -> None:
            with running("mind", "fencer", "--connection", seat):
                assert stack.wait(_PATIENCE_SECONDS) == 0

        yield play


@job(
    tuple(f"vbattle contest {name}" for name in ("serve", "gateway", "ladder", "enter")),
    500,
    "battles",
    servers=True,
)
def serve(battles: int) -> Iterator[Action]:
    contest = inputs.new_contest(2)
    scenario = contest.scenario.read_text()
    contest.scenario.write_text(scenario.replace("battles: 100", f"battles: {battles}"))

    def enter(login: str) -> None:
        file = contest.folder / "entrants" / f"{login}.env"
        stack.enter_context(running("contest", "enter", file, *VBATTLE, "mind", "fencer"))

    def have_met() -> bool:
        with suppress(VBattleError):
            return store.battles_done(store.run().key) >= battles
        return False

    with ExitStack() as stack, Store(contest.database_url) as store:
        server = stack.enter_context(running("contest", "serve", contest.folder))
        wait_until(lambda: Path(contest.database_url).exists() and is_idle(), server)
        enter("e0")
        wait_until(is_idle, server)
        yield lambda: (enter("e1"), wait_until(have_met, server))
