"""The queries that count and list a run's battles."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vbattle_recorder.battle_rows import Battles, chosen, holds_later_than, scan_battles
from vbattle_recorder.bulk import read_arrays
from vbattle_recorder.connection import Connection, listed
from vbattle_recorder.inserts import storable
from vbattle_recorder.outcome_counts import count_rows, merged
from vbattle_recorder.packing import SLOTS
from vbattle_recorder.tables import BLOCK
from vbattle_schemas.errors import InputError
from vbattle_schemas.events import REASONS
from vbattle_schemas.records.results import BattleFilter, BattleKey

_LARGEST = 2**31 - 1
_SCORE_COLUMNS = ("number", "side", "damage", "score")


def clamp(number: int | None) -> int:
    """The number as an integer in a column's range, and so safe in SQL. None is no limit."""
    return _LARGEST if number is None else int(max(-1, min(number, _LARGEST)))


def count_outcomes(
    connection: Connection,
    run_id: int,
    start: int,
    stop: int | None,
    series: int | None,
    bucket: int | None,
) -> NDArray[np.int64]:
    """Rows of (series, bucket, lineup, winners, losers, battles), in order.

    Whole blocks are read from the tallies, and only the ragged ends from the battles.
    """
    if bucket is not None and bucket < 1:
        raise InputError("a bucket holds at least one battle")
    start, stop = max(clamp(start), 0), clamp(stop)
    inner_start = -(-start // BLOCK) * BLOCK
    inner_stop = stop if stop == _LARGEST else stop // BLOCK * BLOCK
    parts = [np.empty((0, 6), np.int64)]
    ragged = [(start, stop)]
    if inner_start < inner_stop and (bucket or BLOCK) % BLOCK == 0:
        ragged = [(start, inner_start), (inner_stop, stop)]
        query = f"""
            SELECT series, {f"first - first % {clamp(bucket)}" if bucket else 0},
                lineup, winners, losers, sum(battles)
            FROM tallies
            WHERE run_id = {run_id} AND {_in_series(run_id, series)}
                AND first >= {inner_start} AND first < {inner_stop}
            GROUP BY series, lineup, winners, losers{", 2" if bucket else ""}"""
        values = chain.from_iterable(connection.execute(query))
        parts.append(np.fromiter(values, np.int64).reshape(-1, 6))
    for where in (BattleFilter(series, low, high) for low, high in ragged if low < high):
        for found in _scan(connection, run_id, where):
            firsts = found["number"] - found["number"] % clamp(bucket)
            outcomes = (found[name] for name in ("lineup", "winners", "losers"))
            parts.append(count_rows(found["series"], firsts, *outcomes))
    return merged(np.concatenate(parts))


def battle_page(
    connection: Connection,
    run_id: int,
    where: BattleFilter,
    after: BattleKey | None,
    limit: int,
    descending: bool,
) -> Battles:
    """One page of the battles that pass a filter."""
    after = after and (clamp(after[0]), clamp(after[1]))
    parts, left = [], max(limit, 0)
    for found in _scan(
        connection, run_id, where, after=after, descending=descending, expected=left
    ):
        parts.append(chosen(found, slice(left)))
        if not (left := left - len(parts[-1]["number"])):
            break
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def scores_of(
    connection: Connection, run_id: int, series: NDArray[np.int64], numbers: NDArray[np.int64]
) -> NDArray[np.int64]:
    """The `scores` of ResultArrays for these battles."""
    parts = [np.empty((4, 0), np.int64)]
    ours = f"scores WHERE run_id = {run_id}"
    if connection.row(f"SELECT 1 FROM {ours} LIMIT 1"):
        for each in np.unique(series).tolist():
            places = np.flatnonzero(series == each)
            places = places[np.argsort(numbers[places])]
            for some in np.split(places, range(BLOCK, len(places), BLOCK)):
                source = f"{ours} AND series = {each} AND number IN {listed(numbers[some])}"
                parts.append(found := read_arrays(connection, _SCORE_COLUMNS, source))
                found[0] = some[np.searchsorted(numbers[some], found[0])]
    found = np.hstack(parts)
    return found[:, np.lexsort(found[1::-1])].T


def _in_series(run_id: int, series: int | None) -> str:
    """The condition on series. Naming every series lets a range of numbers use the index."""
    if series is not None:
        return f"series = {clamp(series)}"
    return f"series IN (SELECT DISTINCT series FROM batches WHERE run_id = {run_id})"


def _scan(
    connection: Connection, run_id: int, where: BattleFilter, **paging: Any
) -> Iterator[Battles]:
    """The battles that pass a filter, in parts."""
    if where.reason not in (None, *REASONS):
        raise InputError(f"{where.reason!r} is not one of the reasons: {', '.join(REASONS)}")
    start, stop = clamp(where.start), clamp(where.stop)
    for found in scan_battles(connection, list(_conditions(run_id, where)), **paging):
        passes = (found["number"] >= start) & (found["number"] < stop)
        for faction, among in (
            (where.faction, -1),
            (where.winner, found["winners"]),
            (where.loser, found["losers"]),
        ):
            if faction is not None:
                passes &= _sides_of(connection, run_id, faction, found["lineup"]) & among != 0
        if where.drawn:
            passes &= found["winners"] == 0
        if where.has_faults:
            passes &= found["faults"] > 0
        if where.has_replay:
            passes &= found["has_replay"] > 0
        if where.reason is not None:
            passes &= found["reason"] == REASONS.index(where.reason)
        yield chosen(found, passes)


def _conditions(run_id: int, where: BattleFilter) -> Iterator[str]:
    """What a row of `packed_battles` must meet to hold a battle that passes the filter."""
    yield f"run_id = {run_id}"
    if where.series is not None or where.start or where.stop is not None:
        yield _in_series(run_id, where.series)
        yield from holds_later_than(clamp(where.start) - 1)
        yield f"first < {clamp(where.stop)}"
    if where.series_start:
        yield f"series >= {clamp(where.series_start)}"
    if where.series_stop is not None:
        yield f"series < {clamp(where.series_stop)}"
    if where.has_replay:
        yield "kept > 0"
    if where.has_faults:
        yield f"({' OR '.join(f'faults{slot} > 0' for slot in range(SLOTS))})"


def _sides_of(
    connection: Connection, run_id: int, faction: str, numbers: NDArray[np.int64]
) -> NDArray[np.int64]:
    """For each of these lineups, a bit for each side that the faction plays."""
    masks = np.zeros(numbers.max(initial=0) + 1, np.int64)
    query = "SELECT lineup, side FROM lineups WHERE run_id = ? AND lineup < ? AND faction = ?"
    for lineup, side in connection.rows(query, run_id, len(masks), storable(faction)):
        masks[lineup] |= 1 << side
    return masks[numbers]
