"""The queries that count and list a run's battles."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Table,
    and_,
    exists,
    func,
    literal_column,
    select,
)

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
) -> list[Sequence[Any]]:
    """One page of rows of `battles`, without the run, each with whether it has a replay."""
    same_battle = and_(*(column == battles.c[column.name] for column in replays.primary_key))
    # Replays are often a thin sample, so a list of them walks their index instead.
    indexed = replays if where.has_replay else battles
    series, number = indexed.c.series, indexed.c.number
    query = (
        select(*list(battles.columns)[1:], replays.c.number.is_not(None))
        .select_from(
            replays.join(battles, same_battle)
            if where.has_replay
            else battles.outerjoin(replays, same_battle)
        )
        .where(indexed.c.run_id == run_id, *_conditions(indexed, where))
        .order_by(*((series.desc(), number.desc()) if descending else (series, number)))
    )
    if after is None:
        steps = [query]
    else:
        # Two queries, because no one way to compare pairs uses the index on every database.
        last_series, last_number = map(clamp, after)
        rest = number < last_number if descending else number > last_number
        later = series < last_series if descending else series > last_series
        steps = [query.where(series == last_series, rest), query.where(later)]
    rows: list[Sequence[Any]] = []
    for step in steps:
        if len(rows) < limit:
            rows += connection.execute(step.limit(clamp(limit - len(rows))))
    return rows


def scores_of(
    connection: Connection, run_id: int, keys: Iterable[BattleKey]
) -> dict[BattleKey, list[tuple[int, int]]]:
    """Each side's damage and score, in those of these battles that were rounds of a match."""
    numbers = defaultdict(list)
    for series, number in keys:
        numbers[series].append(number)
    found: dict[BattleKey, list[tuple[int, int]]] = defaultdict(list)
    ours = select(scores.c.number, scores.c.damage, scores.c.score).where(scores.c.run_id == run_id)
    if not connection.execute(ours.limit(1)).first():
        return found
    for series, wanted in numbers.items():
        for first in range(0, len(wanted), BLOCK):
            some = scores.c.series == series, scores.c.number.in_(wanted[first : first + BLOCK])
            query = ours.where(*some).order_by(scores.c.number, scores.c.side)
            for number, damage, score in connection.execute(query):
                found[series, number].append((damage, score))
    return found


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
