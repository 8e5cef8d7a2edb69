"""The database of results: SQLite, PostgreSQL or MySQL/MariaDB."""

import json
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC
from itertools import groupby, islice
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple, Self

from pydantic import JsonValue

from vbattle_recorder import checkpoints, heartbeats, memories, queries, tables
from vbattle_recorder.connection import Connection
from vbattle_recorder.database import Database
from vbattle_recorder.errors import TryAgainError
from vbattle_recorder.inserts import insert, storable
from vbattle_recorder.paging import read_match, read_scoreboard
from vbattle_recorder.queries import clamp
from vbattle_recorder.replay_rows import ReplayLoader, find_replays, update_statistics
from vbattle_recorder.write_batch import is_stored, store_batch, store_faults
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.events import KINDS
from vbattle_schemas.records.faults import Fault
from vbattle_schemas.records.memory import OpenedMemory
from vbattle_schemas.records.results import (
    Batch,
    BattleFilter,
    BattleKey,
    Learned,
    Memories,
    NotFoundError,
    Outcome,
    Progress,
    Replay,
    Result,
    ResultArrays,
    Run,
)

__all__ = ["DEFAULT_DATABASE", "Store", "TryAgainError"]

DEFAULT_DATABASE = "vbattle.db"

_REPLAYS_PER_QUERY = 400


class _RunRow(NamedTuple):
    id: int
    sitting: int
    status: str


class Store:
    """The database as a ResultsReader, a MemoryStore, and a Sink that commits each call.

    The database is opened when first used, and only writing creates one. Any call may raise
    TryAgainError, and any call may be repeated: what is already stored is ignored. `timeout` is how
    many seconds to wait for a lock or a connection.
    """

    def __init__(self, url: str | Path | None = None, *, timeout: float = 10) -> None:
        self._database = Database(DEFAULT_DATABASE if url is None else url, timeout)
        self.name = self._database.name
        """Where the database is, without its password."""
        self.file = self._database.file
        self._lineups: dict[tuple[str, int], tuple[tuple[str, ...], ...]] = {}

    def __repr__(self) -> str:
        return f"Store({self.name!r})"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def open(self, *, create: bool = True) -> Self:
        """Connect and migrate now, to learn early of a database that cannot be used."""
        self._database.open(create=create)
        return self

    def close(self) -> None:
        self._database.close()

    # Sink

    def start(self, run: Run) -> None:
        with self._database.transaction(write=True) as connection:
            stored = self._add(connection, run)
            if run.sitting > stored.sitting:
                if stored.status == "finished":
                    raise VBattleError(f"run {run.key} has just been finished by another process")
                checkpoints.drop_uncovered_batches(connection, stored.id, run.battles)
                _update(connection, run)

    def write(self, batch: Batch) -> None:
        try:
            with self._database.transaction(write=True) as connection:
                stored = self._find(connection, batch.run, lock=True)
                if batch.sitting != stored.sitting:
                    raise VBattleError(f"run {batch.run} has been resumed by another process")
                if is_stored(connection, stored.id, batch):
                    return
                lineups = self._lineups_of(connection, batch.run, stored.id)
                lineups += store_batch(connection, stored.id, batch, lineups)
            self._lineups[batch.run, stored.id] = lineups  # Only now that they are committed.
        except TryAgainError:
            self._lineups.clear()  # The server that comes back may be a replica that lagged.
            raise

    def finish(self, run: Run) -> None:
        with self._database.transaction(write=True) as connection:
            stored = self._add(connection, run)
            if stored.status != "finished" and stored.sitting == run.sitting:
                _update(connection, run)
                update_statistics(connection, stored.id)
                if run.status == "finished":
                    checkpoints.drop_checkpoints(connection, stored.id)

    def write_faults(self, run: str, faults: list[Fault]) -> None:
        """Store the faults of a series that has no batch, since none of its battles count."""
        with self._database.transaction(write=True) as connection:
            store_faults(connection, self._find(connection, run, lock=True).id, 0, faults)

    def keep_alive(self, run: str, sitting: int) -> None:
        """Take a heartbeat. A run that goes without them reads as "stopped"."""
        with self._database.transaction(write=True) as connection:
            heartbeats.store_heartbeat(connection, storable(run), sitting)

    # MemoryStore

    def recall(self, owner: str) -> dict[str, JsonValue]:
        self.open()  # A run recalls before it writes.
        with self._database.transaction() as connection:
            return memories.load_memory(connection, owner)

    def open_memory(self, name: str, home: str | None) -> OpenedMemory:
        with self._database.transaction(write=True) as connection:
            return memories.open_memory(connection, name, home)

    def unfinished(self, name: str) -> list[Run]:
        return self._runs("WHERE name = ? AND status != 'finished'", storable(name))

    def progress(self, run: str) -> Progress:
        record = self.run(run)
        with self._reading(run) as (connection, run_id):
            saved = checkpoints.load_checkpoints(connection, run_id, record.battles)
            found = checkpoints.load_found_memories(connection, run_id)
        return Progress(
            checkpoints=saved,
            outcomes=self.outcomes(run),
            faults=self.faults(run),
            learned=self.learned(run, record.series - 1),
            found=found,
            scoreboard=read_scoreboard(self, record),
        )

    # ResultsReader

    def runs(self) -> list[Run]:
        return self._runs()

    def run(self, which: str | None = None) -> Run:
        with self._database.transaction() as connection:
            names = connection.rows("SELECT runs.key, name FROM runs ORDER BY id DESC")
            key = self._resolve_key(dict(names), which)
            document = connection.value("SELECT document FROM runs WHERE runs.key = ?", key)
            return heartbeats.read_document(connection, document)

    def battles_done(self, run: str) -> int:
        query = "SELECT sum(battles) FROM batches WHERE run_id = ?"
        with self._reading(run) as (connection, run_id):
            return int(connection.value(query, run_id) or 0)

    def outcomes(
        self,
        run: str,
        *,
        start: int = 0,
        stop: int | None = None,
        series: int | None = None,
        bucket: int | None = None,
    ) -> list[Outcome]:
        with self._reading(run) as (connection, run_id):
            counts = queries.count_outcomes(connection, run_id, start, stop, series, bucket)
            lineups = self._lineups_of(connection, run, run_id)
        in_series, firsts, numbers, *ends = counts.T.tolist()
        return list(map(Outcome, in_series, map(lineups.__getitem__, numbers), *ends, firsts))

    def battles(
        self,
        run: str,
        where: BattleFilter | None = None,
        *,
        after: BattleKey | None = None,
        limit: int = 100,
        descending: bool = False,
    ) -> list[Result]:
        return self.battle_arrays(
            run, where, after=after, limit=limit, descending=descending
        ).results()

    def battle_arrays(
        self,
        run: str,
        where: BattleFilter | None = None,
        *,
        after: BattleKey | None = None,
        limit: int = 100,
        descending: bool = False,
    ) -> ResultArrays:
        where = where or BattleFilter()
        with self._reading(run) as (connection, run_id):
            page = queries.battle_page(connection, run_id, where, after, limit, descending)
            scores = queries.scores_of(connection, run_id, page["series"], page["number"])
            lineups = self._lineups_of(connection, run, run_id)
        has_replay = page.pop("has_replay") > 0
        return ResultArrays(**page, has_replay=has_replay, scores=scores, lineups=lineups)

    def replay(self, run: str, series: int, number: int) -> Replay:
        replay, record = next(self.replays(run, [(series, number)])), self.run(run)
        replay.context = record.context(read_match(self, record, series, number))
        return replay

    def replays(
        self,
        run: str,
        keys: Iterable[BattleKey],
        *,
        notes: bool = True,
        kinds: Collection[int] = KINDS,
    ) -> Iterator[Replay]:
        loader = ReplayLoader(run, kinds)
        for series, group in groupby(keys, lambda key: key[0]):
            while numbers := [number for _, number in islice(group, _REPLAYS_PER_QUERY)]:
                with self._reading(run) as (connection, run_id):
                    clamped = list(map(clamp, numbers))
                    found = find_replays(connection, run_id, clamp(series), clamped, notes)
                for number in numbers:
                    if number not in found:
                        raise NotFoundError(self._why_no_replay(run, series, number))
                for part in loader.in_parts([found[number] for number in numbers]):
                    with self._reading(run) as (connection, run_id):
                        loaded = loader.load(connection, run_id, series, part)
                    yield from loaded

    def may_have_plan(self, run: str, series: int, number: int) -> bool:
        """Whether a replay's notes may hold a plan, which is far quicker than loading it."""
        query = """
            SELECT 1 FROM replays
            WHERE run_id = ? AND series = ? AND number = ? AND notes LIKE '%"plan":%'"""
        with self._reading(run) as (connection, run_id):
            return connection.row(query, run_id, clamp(series), clamp(number)) is not None

    def has_reported_effects(self, run: str) -> bool:
        """Whether a warrior of any kept battle has statuses, armour or an area attack."""
        query = "SELECT 1 FROM setup_profiles WHERE run_id = ? AND has_effects = 1 LIMIT 1"
        with self._reading(run) as (connection, run_id):
            return connection.row(query, run_id) is not None

    def faults(self, run: str) -> list[Fault]:
        totals: dict[tuple[str, str], Fault] = {}
        for fault in self.fault_cases(run):
            if (earliest := totals.setdefault((fault.faction, fault.kind), fault)) is not fault:
                earliest.count += fault.count
        return [totals[key] for key in sorted(totals)]

    def fault_cases(self, run: str, faction: str | None = None) -> Iterator[Fault]:
        """Each batch's faults in order, not yet added up: all of them, or one faction's."""
        names, factions = list(Fault.model_fields), [] if faction is None else [storable(faction)]
        query = f"""
            SELECT {", ".join(names)} FROM faults
            WHERE run_id = ? {"AND faction = ?" if factions else ""}
            ORDER BY series, battle, tick"""
        with self._reading(run) as (connection, run_id):
            for row in connection.execute(query, run_id, *factions):
                yield Fault.model_validate(dict(zip(names, row, strict=True)))

    def learned(self, run: str, series: int | None = None) -> list[Learned]:
        query = "SELECT faction, path, parameters FROM learned WHERE run_id = ? AND series = ?"
        with self._reading(run) as (connection, run_id):
            if series is None:
                series = connection.value(
                    "SELECT max(series) FROM learned WHERE run_id = ?", run_id
                )
            rows = connection.rows(query, run_id, clamp(series))
        return [
            Learned(faction=faction, path=path, parameters=json.loads(parameters))
            for faction, path, parameters in sorted(rows)
        ]

    def series_memories(self, run: str, series: int) -> Memories:
        """Each memory that a series changed, by owner, as the series left it."""
        with self._reading(run) as (connection, run_id):
            return memories.load_series_memories(connection, run_id, clamp(series))

    def delete(self, run: str, *, killed: Run | None = None) -> None:
        """Delete all of a run, but not the memory that it changed, which is the database's.

        Raises InputError if the run's status is "running", unless in the sitting of `killed`.
        """
        with self._database.transaction(write=True) as connection:
            stored = self._find(connection, run, lock=True)
            if stored.status == "running" and not (killed and killed.sitting == stored.sitting):
                raise InputError(
                    f"run {run} is playing: stop it first. If it was just killed, give --force"
                )
            for table in tables.ALL:
                if "run_id" in table.columns:
                    connection.execute(f"DELETE FROM {table} WHERE run_id = ?", stored.id)
            connection.execute("DELETE FROM runs WHERE id = ?", stored.id)
        self._lineups.pop((run, stored.id), None)

    def shrink(self) -> None:
        """Give a SQLite file's free space back, unless that would hold up a run."""
        if self.file and not self._runs("WHERE status = 'running'"):
            self._database.shrink()

    def _add(self, connection: Connection, run: Run) -> _RunRow:
        """Add the run if it is new, and return its row, locked."""
        if not connection.row("SELECT 1 FROM runs WHERE runs.key = ?", run.key):
            insert(connection, tables.runs, [{"key": run.key, **_run_row(connection, run)}])
        return self._find(connection, run.key, lock=True)

    def _runs(self, where: str = "", *parameters: str) -> list[Run]:
        """The runs that meet a condition, the latest first."""
        query = f"SELECT document FROM runs {where} ORDER BY id DESC"
        with self._database.transaction() as connection:
            documents = connection.column(query, *parameters)
            return [heartbeats.read_document(connection, each) for each in documents]

    @contextmanager
    def _reading(self, key: str) -> Iterator[tuple[Connection, int]]:
        """A transaction, and the id of the run with this key. Raises NotFoundError."""
        with self._database.transaction() as connection:
            yield connection, self._find(connection, key).id

    def _find(self, connection: Connection, key: str, *, lock: bool = False) -> _RunRow:
        query = "SELECT id, sitting, status FROM runs WHERE runs.key = ?"
        row = connection.row(query, storable(key), lock=lock)
        if row is None:
            raise NotFoundError(f"the database {self.name} has no run {key!r}")
        return _RunRow(*row)

    def _lineups_of(
        self, connection: Connection, key: str, run_id: int
    ) -> tuple[tuple[str, ...], ...]:
        """A run's lineups by number. They are only ever added to, so only new ones are read."""
        known = self._lineups.get((key, run_id), ())
        query = """
            SELECT lineup, faction FROM lineups WHERE run_id = ? AND lineup >= ?
            ORDER BY lineup, side"""
        for_each_lineup = groupby(connection.rows(query, run_id, len(known)), itemgetter(0))
        known += tuple([tuple([name for _, name in sides]) for _, sides in for_each_lineup])
        self._lineups[key, run_id] = known
        return known

    def _resolve_key(self, names: dict[str, str], which: str | None) -> str:
        """The key of the run that `which` means, given names by key with the latest first."""
        if not names:
            raise NotFoundError(f"the database {self.name} holds no runs yet")
        if not which or which in names:
            return which or next(iter(names))
        for key, name in names.items():
            if name == which:
                return key
        keys = [key for key in names if key.startswith(which)]
        if len(keys) == 1:
            return keys[0]
        listed = ", ".join(f"{key} ({names[key]!r})" for key in list(keys or names)[:5])
        if keys:
            raise InputError(f"{len(keys)} runs begin with {which!r}, such as {listed}")
        raise NotFoundError(f"the database {self.name} has no run {which!r}. Its latest: {listed}")

    def _why_no_replay(self, run: str, series: int, number: int) -> str:
        if not self.battles(run, BattleFilter(series=series, start=number, stop=number + 1)):
            return f"run {run} has no battle {series}:{number}. Both are numbered from 0"
        kept = BattleFilter(has_replay=True)
        nearby = [
            *self.battles(run, kept, after=(series, number), limit=1, descending=True),
            *self.battles(run, kept, after=(series, number), limit=1),
        ]
        nearest = " and ".join(f"{battle.series}:{battle.number}" for battle in nearby)
        return (
            f"run {run} did not keep the events of battle {series}:{number}. "
            + (f"The nearest that it kept: {nearest}. " if nearest else "")
            + "To keep every battle's, run with --set replays=all"
        )


def _update(connection: Connection, run: Run) -> None:
    row = _run_row(connection, run)
    changes = ", ".join(f"{name} = ?" for name in row)
    connection.execute(f"UPDATE runs SET {changes} WHERE runs.key = ?", *row.values(), run.key)


def _run_row(connection: Connection, run: Run) -> dict[str, Any]:
    return {
        "name": storable(run.name),
        "status": run.status,
        "started": f"{run.started.astimezone(UTC):%Y-%m-%d %H:%M:%S.%f}",
        "sitting": run.sitting,
        "document": heartbeats.write_document(connection, run),
    }
