"""Stored results as files for other tools."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TextIO

from pydantic import JsonValue

from vbattle_analysis.battle_columns import battle_columns
from vbattle_analysis.column_arrays import as_rows
from vbattle_analysis.csv_safety import write_csv
from vbattle_analysis.parquet import write_parquet
from vbattle_analysis.report import Scope
from vbattle_analysis.run_tables import TABLES, read_tables, replay_tables
from vbattle_analysis.selection import Selection
from vbattle_analysis.states import STATE_COLUMNS, state_rows
from vbattle_recorder.event_log_files import json_line, named_events
from vbattle_recorder.paging import every_battle, every_page
from vbattle_recorder.replay_files import write_replay
from vbattle_schemas.atomic_write import writing_output
from vbattle_schemas.errors import InputError
from vbattle_schemas.interfaces import ResultsReader
from vbattle_schemas.records.results import BattleFilter, Replay, Result, Run

BATTLE_COLUMNS = ("run", *Result._fields)


def export_replay(replay: Replay, path: Path) -> None:
    """Write a battle by the suffix: a replay (.vbr), events (.jsonl), states (.csv), or tables."""
    suffix = _suffix(path, "a battle", ".vbr", ".jsonl", ".csv", ".parquet")
    if suffix == ".vbr":
        write_replay(replay, path)
        return
    if suffix == ".parquet":
        write_parquet(replay_tables(replay), path)
        return
    with writing(path) as file:
        if suffix == ".csv":
            write_csv(file, STATE_COLUMNS, state_rows(replay))
        else:
            file.writelines(f"{json_line(event)}\n" for event in named_events(replay))


def export_run(source: ResultsReader, run: Run, path: Path, scope: Scope) -> None:
    """Write every table (.parquet), or else only the battles, as the suffix says."""
    if _suffix(path, "a run", ".csv", ".json", ".jsonl", ".parquet") == ".parquet":
        write_parquet(read_tables(source, run, TABLES, Selection(scope)), path)
    else:
        export_battles(source, run.key, path, scope.filter())


def export_battles(
    source: ResultsReader, run: str, path: Path, where: BattleFilter | None = None
) -> None:
    """Write a row for each battle, as .csv, .json or .jsonl, a page at a time."""
    suffix = _suffix(path, "the table of battles", ".csv", ".json", ".jsonl")
    rows = battle_rows(source, run, where)
    with writing(path) as file:
        if suffix == ".csv":
            pages = map(battle_columns, every_page(source, run, where or BattleFilter()))
            write_csv(
                file, BATTLE_COLUMNS, ((run, *row) for page in pages for row in as_rows(page))
            )
        elif suffix == ".jsonl":
            file.writelines(f"{json_line(row)}\n" for row in rows)
        else:
            file.write("[")
            file.writelines(f"{',' if i else ''}\n{json_line(row)}" for i, row in enumerate(rows))
            file.write("\n]\n")


def export_json(value: JsonValue, what: str, path: Path) -> None:
    """Write a .json file. `what` names the value in the error for any other suffix."""
    _suffix(path, what, ".json")
    with writing(path) as file:
        file.write(json.dumps(value) + "\n")


def battle_rows(
    source: ResultsReader, run: str, where: BattleFilter | None = None
) -> Iterator[dict[str, Any]]:
    """Every battle as a dict of BATTLE_COLUMNS, with the winners and losers by name."""
    for battle in every_battle(source, run, where):
        row: dict[str, Any] = dict(zip(BATTLE_COLUMNS, (run, *battle), strict=True))
        for sides in ("winners", "losers"):
            row[sides] = [name for i, name in enumerate(battle.lineup) if row[sides] >> i & 1]
        yield row


def _suffix(path: Path, what: str, *allowed: str) -> str:
    if path.suffix.lower() not in allowed:
        raise InputError(f"{path}: a file for {what} must end in {' or '.join(allowed)}")
    return path.suffix.lower()


@contextmanager
def writing(path: Path) -> Iterator[TextIO]:
    """Open a UTF-8 text file that is written whole or not at all, as by `writing_output`."""
    with (
        writing_output(path) as temporary,
        temporary.open("w", encoding="utf-8", newline="") as file,
    ):
        yield file
