"""The queries that count and list a run's battles."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Connection, Table, func, literal_column, or_, select

from vbattle_recorder.battle_rows import Battles, chosen, holds_later_than, scan_battles
from vbattle_recorder.bulk import read_arrays
from vbattle_recorder.inserts import storable
from vbattle_recorder.outcome_counts import count_rows
from vbattle_recorder.packing import SLOTS
from vbattle_recorder.tables import BLOCK, batches, lineups, packed_battles, scores, tallies
from vbattle_schemas.errors import InputError
from vbattle_schemas.events import REASONS
from vbattle_schemas.records.results import BattleFilter, BattleKey

_LARGEST = 2**31 - 1


def clamp(number: int | None) -> int:
    """The number within an integer column's range, as PostgreSQL demands. None is no limit."""
    return _LARGEST if number is None else max(-1, min(number, _LARGEST))


def count_outcomes(
    connection: Connection,
    run_id: int,
    start: int,
    stop: int | None,
    series: int | None,
    bucket: int | None,
) -> Counter[tuple[int, ...]]:
    """Count battles by (series, bucket, lineup, winners, losers).

    Whole blocks are read from the tallies, and only the ragged ends from the battles.
    """
    if bucket is not None and bucket < 1:
        raise InputError("a bucket holds at least one battle")
    start, stop = max(clamp(start), 0), clamp(stop)
    inner_start = -(-start // BLOCK) * BLOCK
    inner_stop = stop if stop == _LARGEST else stop // BLOCK * BLOCK
    counts: Counter[tuple[int, ...]] = Counter()
    ragged = [(start, stop)]
    if inner_start < inner_stop and (bucket or BLOCK) % BLOCK == 0:
        ragged = [(start, inner_start), (inner_stop, stop)]
        number = tallies.c.first
        first = (number - number % literal_column(str(clamp(bucket)))).label("bucket")
        groups = [tallies.c.series, tallies.c.lineup, tallies.c.winners, tallies.c.losers]
        query: Any = (
            select(*groups, func.sum(tallies.c.battles), first if bucket else literal_column("0"))
            .where(tallies.c.run_id == run_id, _in_series(tallies, run_id, series))
            .where(number >= inner_start, number < inner_stop)
            .group_by(*groups, *([first] if bucket else []))
        )
        for in_series, lineup, winners, losers, count, begins in connection.execute(query):
            counts[in_series, begins, lineup, winners, losers] += int(count)
    for where in (BattleFilter(series, low, high) for low, high in ragged if low < high):
        for found in _scan(connection, run_id, where):
            firsts = found["number"] - found["number"] % clamp(bucket)
            outcomes = (found[name] for name in ("lineup", "winners", "losers"))
            for *key, count in count_rows(found["series"], firsts, *outcomes).tolist():
                counts[tuple(key)] += count
    return counts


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
    ours = select(*list(scores.columns)[2:]).where(scores.c.run_id == run_id)
    if connection.execute(ours.limit(1)).first():
        for each in np.unique(series).tolist():
            places = np.flatnonzero(series == each)
            places = places[np.argsort(numbers[places])]
            for some in np.split(places, range(BLOCK, len(places), BLOCK)):
                wanted = scores.c.series == each, scores.c.number.in_(numbers[some].tolist())
                parts.append(found := read_arrays(connection, ours.where(*wanted)))
                found[0] = some[np.searchsorted(numbers[some], found[0])]
    found = np.hstack(parts)
    return found[:, np.lexsort(found[1::-1])].T


def _in_series(table: Table, run_id: int, series: int | None) -> ColumnElement[bool]:
    """The condition on series. Naming every series lets a range of numbers use the index."""
    if series is not None:
        return table.c.series == clamp(series)
    return table.c.series.in_(select(batches.c.series).where(batches.c.run_id == run_id).distinct())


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


def _conditions(run_id: int, where: BattleFilter) -> Iterator[ColumnElement[bool]]:
    """What a row of `packed_battles` must meet to hold a battle that passes the filter."""
    row = packed_battles.c
    yield row.run_id == run_id
    if where.series is not None or where.start or where.stop is not None:
        yield _in_series(packed_battles, run_id, where.series)
        yield from holds_later_than(clamp(where.start) - 1)
        yield row.first < clamp(where.stop)
    if where.series_start:
        yield row.series >= clamp(where.series_start)
    if where.series_stop is not None:
        yield row.series < clamp(where.series_stop)
    if where.has_replay:
        yield row.kept > 0
    if where.has_faults:
        yield or_(*(row[f"faults{slot}"] > 0 for slot in range(SLOTS)))


def _sides_of(
    connection: Connection, run_id: int, faction: str, numbers: NDArray[np.int64]
) -> NDArray[np.int64]:
    """For each of these lineups, a bit for each side that the faction plays."""
    masks = np.zeros(numbers.max(initial=0) + 1, np.int64)
    query = select(lineups.c.lineup, lineups.c.side).where(
        lineups.c.run_id == run_id,
        lineups.c.lineup < len(masks),
        lineups.c.faction == storable(faction),
    )
    for lineup, side in connection.execute(query):
        masks[lineup] |= 1 << side
    return masks[numbers]
