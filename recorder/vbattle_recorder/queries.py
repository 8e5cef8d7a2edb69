"""The queries that count and list a run's battles."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import (
    ColumnElement,
    Connection,
    Select,
    Table,
    and_,
    case,
    exists,
    func,
    literal_column,
    select,
)

from vbattle_recorder.bulk import MOST_ROWS, read_arrays
from vbattle_recorder.inserts import storable
from vbattle_recorder.tables import BLOCK, batches, battles, lineups, replays, scores, tallies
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
    parts = [(battles, start, stop)]
    if inner_start < inner_stop and (bucket or BLOCK) % BLOCK == 0:
        parts = [
            (battles, start, inner_start),
            (tallies, inner_start, inner_stop),
            (battles, inner_stop, stop),
        ]
    counts: Counter[tuple[int, ...]] = Counter()
    for table, low, high in parts:
        if low >= high:
            continue
        number = table.c.first if table is tallies else table.c.number
        total = func.sum(table.c.battles) if table is tallies else func.count()
        first = (number - number % literal_column(str(clamp(bucket)))).label("bucket")
        groups = [table.c.series, table.c.lineup, table.c.winners, table.c.losers]
        query: Any = (
            select(*groups, total, first if bucket else literal_column("0"))
            .where(table.c.run_id == run_id, _in_series(table, run_id, series))
            .where(number >= low, number < high)
            .group_by(*groups, *([first] if bucket else []))
        )
        for in_series, lineup, winners, losers, count, begins in connection.execute(query):
            counts[in_series, begins, lineup, winners, losers] += int(count)
    return counts


def battle_page(
    connection: Connection,
    run_id: int,
    where: BattleFilter,
    after: BattleKey | None,
    limit: int,
    descending: bool,
) -> NDArray[np.int64]:
    """One page of `battles`: each column but the run, and then whether each has a replay."""
    same_battle = and_(*(column == battles.c[column.name] for column in replays.primary_key))
    # Replays are often a thin sample, so a list of them walks their index instead.
    indexed = replays if where.has_replay else battles
    series, number = indexed.c.series, indexed.c.number
    query = (
        select(*list(battles.columns)[1:], case((replays.c.number.is_(None), 0), else_=1))
        .select_from(
            replays.join(battles, same_battle)
            if where.has_replay
            else battles.outerjoin(replays, same_battle)
        )
        .where(indexed.c.run_id == run_id, *_conditions(indexed, where))
        .order_by(*((series.desc(), number.desc()) if descending else (series, number)))
    )
    page = np.empty((len(battles.columns), 0), np.int64)
    while (wanted := min(limit - page.shape[1], MOST_ROWS)) > 0:
        found = _read_after(connection, query, indexed, after, wanted, descending)
        order = np.lexsort(found[1::-1])
        page = np.hstack([page, found[:, order[::-1] if descending else order]])
        if found.shape[1] < wanted:
            break
        after = int(page[0, -1]), int(page[1, -1])
    return page


def _read_after(
    connection: Connection,
    query: Select[Any],
    indexed: Table,
    after: BattleKey | None,
    limit: int,
    descending: bool,
) -> NDArray[np.int64]:
    if after is None:
        return read_arrays(connection, query.limit(limit))
    # Two queries, because no one way to compare pairs uses the index on every database.
    series, number = indexed.c.series, indexed.c.number
    last_series, last_number = map(clamp, after)
    rest = number < last_number if descending else number > last_number
    later = series < last_series if descending else series > last_series
    found = read_arrays(connection, query.where(series == last_series, rest).limit(limit))
    if left := limit - found.shape[1]:
        return np.hstack([found, read_arrays(connection, query.where(later).limit(left))])
    return found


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


def _conditions(indexed: Table, where: BattleFilter) -> Iterator[ColumnElement[bool]]:
    if where.series is not None:
        yield indexed.c.series == clamp(where.series)
    if where.start:
        yield indexed.c.number >= clamp(where.start)
    if where.stop is not None:
        yield indexed.c.number < clamp(where.stop)
    if where.faction is not None:
        yield _has_side(where.faction)
    if where.winner is not None:
        yield _has_side(where.winner, among=battles.c.winners)
    if where.loser is not None:
        yield _has_side(where.loser, among=battles.c.losers)
    if where.drawn:
        yield battles.c.winners == 0
    if where.has_faults:
        yield battles.c.faults > 0
    if where.reason is not None:
        if where.reason not in REASONS:
            raise InputError(f"{where.reason!r} is not one of the reasons: {', '.join(REASONS)}")
        yield battles.c.reason == REASONS.index(where.reason)


def _has_side(faction: str, among: ColumnElement[int] | None = None) -> ColumnElement[bool]:
    """Whether the faction played a side, and one in the bit mask `among` if that is given."""
    side = exists().where(
        lineups.c.run_id == battles.c.run_id,
        lineups.c.lineup == battles.c.lineup,
        lineups.c.faction == storable(faction),
    )
    if among is not None:
        side = side.where(among.bitwise_rshift(lineups.c.side).bitwise_and(1) == 1)
    return side
