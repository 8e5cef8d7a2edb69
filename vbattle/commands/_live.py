"""The live side of `vbattle run`: --view, --exhibition, and the broadcast over --broker."""

from __future__ import annotations

import signal
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Self

from vbattle_schemas.closing import Closing
from vbattle_schemas.errors import InputError, require

if TYPE_CHECKING:
    from vbattle_broker.transport import Transport
    from vbattle_runner.live.broadcast import Broadcast
    from vbattle_runner.tournament_runner import TournamentRunner
    from vbattle_schemas.interfaces import ResultsReader


class LiveSession(Closing):
    """A run's broadcast and its own viewer.

    Enter it before the run plays, and call `wait_until_stopped` once the standings are printed.
    """

    def __init__(
        self,
        runner: TournamentRunner,
        transport: Transport | None,
        *,
        view: bool = False,
        exhibition: bool = False,
        jobs: int = 1,
        as_json: bool = False,
    ) -> None:
        super().__init__()
        self._runner = runner
        self._transport = transport
        self._view = view
        self._exhibition = exhibition
        self._out = sys.stderr if as_json else sys.stdout
        self._broadcast: Broadcast | None = None
        self._broadcasting = self.resources.enter_context(ExitStack())
        _check_humans(runner, view)
        if exhibition and not (view or transport):
            raise InputError("nobody could watch the exhibition: add --view or --broker")
        if view and jobs > 1:
            raise InputError("--view shows the battles of one process: leave out --jobs")

    def __enter__(self) -> Self:
        if not (self._view or self._transport):
            return self
        from vbattle_broker.transport.local import LocalTopics
        from vbattle_runner.live.broadcast import Broadcast
        from vbattle_runner.live.human import HUMAN, Human

        runner, transport = self._runner, self._transport or LocalTopics()
        broadcast = self._broadcast = Broadcast(runner, transport)
        if self._view:
            broadcast.leases.opening_speed = broadcast.leases.watchable_speed
            self._serve_page(transport)
        self._broadcasting.enter_context(broadcast)
        runner.on_series = broadcast.watch
        runner.mind_factories[HUMAN] = lambda *_: Human.asking(broadcast.ask)
        return self

    def wait_until_stopped(self) -> None:
        """Play the exhibition, or keep the viewer up, until Ctrl+C or SIGTERM."""
        if self._broadcast is None or not (self._exhibition or self._view):
            return
        from vbattle_runner.live.exhibition import exhibit

        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            if self._exhibition:
                _say("Exhibition battles go on, unrecorded. Ctrl+C stops them.")
                exhibit(self._runner, self._broadcast)
            self._broadcasting.close()
            _say("The viewer stays up for the replays. Ctrl+C stops it.")
            while True:
                time.sleep(3600)

    def _serve_page(self, transport: Transport) -> None:
        for package in ("starlette", "uvicorn", "websockets"):
            require(package, "view")
        from vbattle_gui.server import Viewer

        viewer = self.resources.enter_context(Viewer(self._results(), transport=transport))
        print(viewer.link(self._runner.record.key, live=True), file=self._out, flush=True)
        pace = "by its clock" if self._runner.loaded.tournament.clock else "at full speed"
        _say(f"Open that link in a browser. Once you close the page, the run goes {pace}.")

    def _results(self) -> ResultsReader:
        """Return the run's database, or a temporary one if it has none in this process."""
        from vbattle_recorder.background import BackgroundSink
        from vbattle_recorder.store import Store

        if self._runner.store:
            return self._runner.store
        folder = self.resources.enter_context(TemporaryDirectory(prefix="vbattle-"))
        store = self.resources.enter_context(Store(Path(folder) / "results.db").open())
        self._runner.sinks.append(BackgroundSink(store))
        return store


def _check_humans(runner: TournamentRunner, view: bool) -> None:
    from vbattle_runner.live.human import HUMAN, NEEDS_VIEW
    from vbattle_runner.tournament.setup_builder import refuse

    loaded = runner.loaded
    human = next((role for role in runner.roles.all if role.spec.use == HUMAN), None)
    if human is None:
        return
    if not view:
        refuse(loaded, human.loc, NEEDS_VIEW)
    if loaded.tournament.lanes > 1:
        refuse(loaded, ("lanes",), "a person plays one battle at a time: set it to 1.")
    if loaded.tournament.clock:
        refuse(loaded, ("clock",), "the battle waits for a person: set it to none.")


def _say(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
