"""The command `vbattle verify`, which replays recorded battles and compares their events."""

import sys
from pathlib import Path

import click

from vbattle.commands import _options as shared
from vbattle.commands._options import argument, option
from vbattle.commands._output import print_json
from vbattle.commands._start_up import importing
from vbattle_schemas.errors import InputError


@click.command()
@argument("source", "[RUN|FILE]", "A run or a .vbr file. By default, the latest.")
@option("--battle [SERIES:]N", "One battle. By default, all whose events were kept.")
@shared.database
@shared.as_json
def command(source: str | None, battle: str | None, db: str, as_json: bool) -> None:
    """Replay recorded battles from their orders, and compare every event."""
    with importing():
        from vbattle_analysis.actions import kept_battles
        from vbattle_analysis.report import EVERYTHING
        from vbattle_recorder.replay_files import read_replay
        from vbattle_recorder.store import Store
        from vbattle_runner.verify_replay import first_differences

    if source and (source.endswith(".vbr") or Path(source).is_file()):
        differences = first_differences([read_replay(Path(source))])
    else:
        with Store(db) as store:
            run = store.run(source).key
            keys = (
                kept_battles(store, run, EVERYTHING)
                if battle is None
                else [shared.battle_key(battle, 0)]
            )
            differences = first_differences(store.replays(run, keys, notes=False))
    if not differences:
        raise InputError("that run kept no battle's events: run it with --set replays=all")
    mismatches = {key: difference for key, difference in differences.items() if difference}
    if as_json:
        print_json(
            {"battles": len(differences), "verified": not mismatches, "differences": mismatches}
        )
    else:
        for key, difference in mismatches.items():
            print(f"battle {key}: {difference}")
        matches = len(differences) - len(mismatches)
        print(f"{matches:,} of {len(differences):,} battles match their record.")
    if mismatches:
        sys.exit(1)
