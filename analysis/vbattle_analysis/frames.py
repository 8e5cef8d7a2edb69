"""Stored results as pandas data frames."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vbattle_analysis.actions import action_uses, kept_battles
from vbattle_analysis.exports import battle_rows, with_names_joined
from vbattle_analysis.report import EVERYTHING, Scope, learning_curves, report
from vbattle_recorder.event_log_files import named_events
from vbattle_recorder.store import DEFAULT_DATABASE, Store
from vbattle_schemas.errors import InputError, require
from vbattle_schemas.interfaces import ResultsReader
from vbattle_schemas.reading.messages import shown
from vbattle_schemas.records.results import Replay, Run

if TYPE_CHECKING:
    import pandas

_Rows = Iterable[dict[str, Any]]
_CHUNK = 50_000  # As dicts, rows take many times the memory that they do in a frame.


def frame(
    run: str | None = None, table: str = "battles", *, db: str | Path = DEFAULT_DATABASE
) -> "pandas.DataFrame":
    """One table of a stored run, named as for `vbattle report`: by default the latest.

    The tables are battles, sides, standings, pairwise, ratings, curves, actions and events.
    """
    with Store(db) as store:
        return frame_of(store, store.run(run), table)


def frame_of(
    source: ResultsReader, run: Run, table: str, scope: Scope = EVERYTHING
) -> "pandas.DataFrame":
    """One table of the battles in scope. Raises InputError for an unknown table."""
    if table not in _TABLES:
        raise InputError(f"there is no table {shown(table)}: use one of {', '.join(_TABLES)}")
    library = require("pandas", "frame")
    rows = ({"run": run.key} | row for row in _TABLES[table](source, run, scope))
    chunks = [library.DataFrame(chunk) for chunk in iter(lambda: list(islice(rows, _CHUNK)), [])]
    return library.concat(chunks, ignore_index=True) if chunks else library.DataFrame()


def _battles(source: ResultsReader, run: Run, scope: Scope) -> _Rows:
    return map(with_names_joined, battle_rows(source, run.key, scope.filter()))


def _sides(source: ResultsReader, run: Run, scope: Scope) -> _Rows:
    for row in battle_rows(source, run.key, scope.filter()):
        battle = {key: row[key] for key in ("series", "number", "reason", "ticks")}
        for side, faction in enumerate(row["lineup"]):
            won, lost = faction in row["winners"], faction in row["losers"]
            result = {"side": side, "faction": faction, "won": won, "lost": lost}
            yield battle | result | (_round(run, row, side) if row["scores"] else {})


def _round(run: Run, row: dict[str, Any], side: int) -> dict[str, Any]:
    match, place = divmod(row["number"], run.rounds)
    scored = {"damage": row["damage"][side], "score": row["scores"][side]}
    return {"match": match, "round": place} | scored


def _reported(key: str) -> Callable[[ResultsReader, Run, Scope], _Rows]:
    return lambda source, run, scope: report(source, run, scope).to_json()[key]


def _curves(source: ResultsReader, run: Run, scope: Scope) -> _Rows:
    for faction, points in learning_curves(source, run, scope).points.items():
        for battle, score in points:
            yield {"faction": faction, "battle": battle, **asdict(score)}


def _actions(source: ResultsReader, run: Run, scope: Scope) -> _Rows:
    return map(asdict, action_uses(_replays(source, run, scope)))


def _events(source: ResultsReader, run: Run, scope: Scope) -> _Rows:
    return (event for replay in _replays(source, run, scope) for event in named_events(replay))


def _replays(source: ResultsReader, run: Run, scope: Scope) -> Iterator[Replay]:
    return (source.replay(run.key, *key) for key in kept_battles(source, run.key, scope))


_TABLES: dict[str, Callable[[ResultsReader, Run, Scope], _Rows]] = {
    "battles": _battles,
    "sides": _sides,
    "standings": _reported("standings"),
    "pairwise": _reported("pairwise"),
    "ratings": _reported("ratings"),
    "curves": _curves,
    "actions": _actions,
    "events": _events,
}
