"""`vbattle view`"""

import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Annotated

import typer

from vbattle.commands._results import DatabaseOption
from vbattle_schemas.errors import require


def command(
    what: Annotated[
        str | None,
        typer.Argument(
            metavar="[FILE|RUN]",
            help="A replay file, or a run's key or name. By default, all runs.",
        ),
    ] = None,
    db: DatabaseOption = "vbattle.db",
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, metavar="N", help="By default 8000, or else any free port."),
    ] = None,
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="Where to listen. 0.0.0.0 is every address.")
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A further host name that browsers may use."),
    ] = None,
    token: Annotated[
        str | None,
        typer.Option(
            envvar="VBATTLE_TOKEN", help="Use this token, instead of a new one for each start."
        ),
    ] = None,
) -> None:
    """Watch battles and follow tournaments in a browser."""
    require("starlette", "view")
    require("uvicorn", "view")
    from vbattle_gui.access import Access
    from vbattle_gui.server import Viewer
    from vbattle_recorder.replay_files import SUFFIX, read_replay
    from vbattle_recorder.store import Store

    access = Access(host, names=allow_host or (), token=token)
    with ExitStack() as stack:
        run = None
        if what and (what.endswith(SUFFIX) or Path(what).is_file()):
            viewer = Viewer(read_replay(what), access, port)
        else:
            store = stack.enter_context(Store(db)).open(create=False)
            run = store.run(what).key if what else None
            viewer = Viewer(store, access, port)
        print(viewer.link(run), flush=True)
        print("Open that link in a browser. Ctrl+C stops the viewer.", file=sys.stderr)
        with suppress(KeyboardInterrupt):
            viewer.serve()
