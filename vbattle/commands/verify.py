"""The command `vbattle verify`, which replays recorded battles and compares their events."""

from pathlib import Path
from typing import Annotated

import typer

from vbattle.commands._options import AsJson
from vbattle.commands._results import DatabaseOption, battle_key
from vbattle_schemas.errors import InputError


def command(
    source: Annotated[
        str | None,
        typer.Argument(metavar="[RUN|FILE]", help="A run or a .vbr file. By default, the latest."),
    ] = None,
    battle: Annotated[
        str | None,
        typer.Option(
            metavar="[SERIES:]N", help="One battle. By default, all whose events were kept."
        ),
    ] = None,
    db: DatabaseOption = "vbattle.db",
    as_json: AsJson = False,
) -> None:
    """Replay recorded battles from their orders, and compare every event."""
    import json
    from collections.abc import Iterator

    from vbattle_analysis.actions import kept_battles
    from vbattle_analysis.report import EVERYTHING
    from vbattle_recorder.replay_files import read_replay
    from vbattle_recorder.store import Store
    from vbattle_runner.verify_replay import first_difference
    from vbattle_schemas.records.results import Replay

    def replays() -> Iterator[Replay]:
        if source and (source.endswith(".vbr") or Path(source).is_file()):
            yield read_replay(Path(source))
            return
        with Store(db) as store:
            run = store.run(source).key
            keys = (
                kept_battles(store, run, EVERYTHING) if battle is None else [battle_key(battle, 0)]
            )
            yield from (store.replay(run, *key) for key in keys)

    differences = {f"{each.series}:{each.number}": first_difference(each) for each in replays()}
    if not differences:
        raise InputError("that run kept no battle's events: run it with --set replays=all")
    mismatches = {key: difference for key, difference in differences.items() if difference}
    if as_json:
        print(
            json.dumps(
                {"battles": len(differences), "verified": not mismatches, "differences": mismatches}
            )
        )
    else:
        for key, difference in mismatches.items():
            print(f"battle {key}: {difference}")
        matches = len(differences) - len(mismatches)
        print(f"{matches:,} of {len(differences):,} battles match their record.")
    if mismatches:
        raise typer.Exit(1)
