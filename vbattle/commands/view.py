"""The command `vbattle view`, which serves the viewer to a browser."""

import os
import signal
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

import click

from vbattle.commands import _options as shared
from vbattle.commands._options import PATH, argument, flag, option
from vbattle_schemas.errors import InputError, VBattleError, require

if TYPE_CHECKING:
    from vbattle_gui.server import Viewer
    from vbattle_recorder.store import Store


@click.command()
@argument("what", "[FILE|RUN]", "A replay file, or a run's key or name. By default, all runs.")
@shared.database
@shared.broker_option("Also follow the live battles on this broker.")
@option("--contest DIR", "Show this contest's leaderboard and replays instead.", type=PATH)
@option("--port N", "The port. By default 8000, or any free one.", type=click.IntRange(0, 65535))
@option("--host ADDRESS", "Where to listen. 0.0.0.0 is every address.", default="127.0.0.1")
@option("--allow-host NAME", "A further host name that browsers may use.", multiple=True)
@option("--public-url URL", "The viewer's address, behind a container or a proxy.")
@option(
    "--token TOKEN",
    "The access token. By default, a new one for each start.",
    envvar="VBATTLE_VIEW_TOKEN",
)
@flag("--remind", "Print the link again after each run in the database finishes.")
def command(
    what: str | None,
    db: str,
    broker: str | None,
    contest: Path | None,
    port: int | None,
    host: str,
    allow_host: Sequence[str],
    public_url: str | None,
    token: str | None,
    remind: bool,
) -> None:
    """Watch battles and follow tournaments in a browser."""
    require("starlette", "view")
    require("uvicorn", "view")
    from vbattle_broker.transport import connect
    from vbattle_gui.access import Access
    from vbattle_gui.server import Viewer
    from vbattle_recorder.replay_files import SUFFIX, read_replay
    from vbattle_recorder.store import Store, TryAgainError
    from vbattle_schemas.records.results import NotFoundError

    names = [*allow_host, *([_host_of(public_url)] if public_url else ())]
    access = Access(host, names=names, token=token)
    with ExitStack() as stack:
        run = transport = None
        if contest:
            if what:
                raise InputError("--contest shows the whole contest, so it takes no FILE or RUN")
            viewer = _contest_viewer(stack, contest, host, names, port, public_url)
        elif what and (what.endswith(SUFFIX) or Path(what).is_file()):
            viewer = Viewer(read_replay(what), access, port, public_url=public_url)
        else:
            store = stack.enter_context(Store(db))
            try:
                store.open(create=False)
            except (TryAgainError, NotFoundError) as error:
                if not broker or what:
                    raise
                print(f"waiting for results: {error}", file=sys.stderr)
            run = store.run(what).key if what else None
            if broker:
                require("websockets", "view")
                transport = stack.enter_context(connect(broker, wait=False))
            viewer = Viewer(store, access, port, transport=transport, public_url=public_url)
            if remind:
                threading.Thread(target=_remind, args=(store, viewer.link()), daemon=True).start()
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            # One write for each line, or the broker's thread could log into the middle of it.
            print(f"{viewer.link(run)}\n", end="", flush=True)
            sys.stderr.write("Open that link in a browser. Ctrl+C stops the viewer.\n")
            viewer.serve()


def _remind(store: "Store", link: str) -> None:
    """Poll the latest run for ever, so that in a shared log the link follows the standings."""
    finished = None
    while True:
        is_new = False
        with suppress(VBattleError):  # The database may be down, or empty.
            run = store.run()
            if is_new := run.status == "finished" and run.key != finished:
                finished = run.key
        time.sleep(1)  # Also lets the engine print first.
        if is_new:
            print(f"Watch at {link}\n", end="", flush=True)


def _contest_viewer(
    stack: ExitStack, folder: Path, host: str, names: list[str], port: int | None, url: str | None
) -> "Viewer":
    from vbattle_contest.admin.viewer_tls import viewer_tls
    from vbattle_contest.folder import Contest
    from vbattle_contest.site.actions import FolderContestActions
    from vbattle_contest.site.info import FolderContestInfo
    from vbattle_gui.contest.visitors import ContestAccess
    from vbattle_gui.server import Viewer
    from vbattle_recorder.store import Store

    contest = Contest(folder)
    store = stack.enter_context(Store(contest.database_url))
    contest_info = FolderContestInfo(contest, store)
    actions = stack.enter_context(FolderContestActions(contest.folder, store))
    access = ContestAccess(contest_info, actions, host, names=[*names, *contest_info.host_names])
    for proxy in map(urlsplit, filter(None, (contest.settings.viewer_url, url))):
        access.origins.add(f"{proxy.scheme}://{proxy.netloc}".lower())
    port = contest.settings.viewer_port if port is None else port
    # In a container, what counts is the address at which Compose publishes the port.
    tls = viewer_tls(contest, os.environ.get("VBATTLE_CONTEST_VIEW_LISTEN") or host)
    is_direct = not access.is_local and bool(tls) == contest.viewer_url.startswith("https")
    if port == contest.settings.viewer_port and (is_direct or contest.settings.viewer_url):
        url = url or contest.viewer_url
    return Viewer(contest_info.source, access, port, public_url=url, tls=tls)


def _host_of(url: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and not {"?", "#"} & set(url):
            return parts.hostname
    raise InputError("write --public-url like http://localhost:8000")
