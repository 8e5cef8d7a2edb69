"""The migration of a released database, with its rows, on each kind of database."""

import json
import shutil
import zlib
from pathlib import Path

import pytest
from alembic import command
from alembic.autogenerate import compare_metadata
from alembic.config import Config
from alembic.migration import MigrationContext
from sqlalchemy import LargeBinary, MetaData, Text, inspect, select, text

import vbattle
from tests.formats.inspection import EXPECTED, SAMPLES, losses, outcome, records_in
from tests.support.databases import query
from vbattle_recorder import migrations, tables, views
from vbattle_recorder.migrations import old_rows
from vbattle_recorder.store import Store


def restore_first_revision(url, sqlite_file):
    """Make revision 0001's tables at `url`, and copy the file's rows into them unchanged."""
    with (
        Store(sqlite_file) as source,
        Store(url) as target,
        source._database._begin(write=False) as reading,
        target._database._begin(write=True) as writing,
    ):
        assert migrations.revision_of(reading) == "0001"
        config = Config(attributes={"connection": writing})
        config.set_main_option("script_location", str(Path(migrations.__file__).parent))
        command.upgrade(config, "0001")
        released = MetaData()
        released.reflect(reading, only=lambda name, _: name != migrations.VERSION_TABLE)
        for table in released.tables.values():
            query = select(table).order_by(*table.primary_key)
            for row in reading.execute(query).mappings():
                # The server numbers the runs itself, or PostgreSQL would use those ids again.
                writing.execute(table.insert(), {key: row[key] for key in row if key != "id"})
        assert migrations.revision_of(writing) == "0001"


@pytest.fixture
def expected(url, tmp_path, monkeypatch):
    """What the first release saw in the database that is now at `url`."""
    monkeypatch.chdir(shutil.copytree(SAMPLES / "0.1.0", tmp_path / "sample"))
    restore_first_revision(url, "vbattle.db")
    return json.loads(Path(EXPECTED).read_bytes())


def execute(url, statement):
    with Store(url) as store, store._database._begin(write=True) as connection:
        result = connection.execute(text(statement))
        return result.all() if result.returns_rows else None


def has_another_type(context, _, column, found, declared):
    """MySQL's plain TEXT and BLOB hold only 64 KB."""
    long_type = {Text: "LONGTEXT", LargeBinary: "LONGBLOB"}.get(type(declared))
    is_special = long_type and context.dialect.name == "mysql"
    return type(found).__name__ != long_type if is_special else None


def check_tables(url):
    with Store(url) as store, store._database.transaction(write=True) as connection:
        options = {"version_table": migrations.VERSION_TABLE, "compare_type": has_another_type}
        context = MigrationContext.configure(connection, opts=options)
        assert compare_metadata(context, tables.metadata) == []
        # Alembic compares neither keys nor the order of columns, on which bulk inserts rely.
        found = inspect(connection)
        for name, table in tables.metadata.tables.items():
            assert [column["name"] for column in found.get_columns(name)] == table.columns.keys()
            key = found.get_pk_constraint(name)["constrained_columns"]
            assert key == table.primary_key.columns.keys()
        assert sorted(found.get_view_names()) == sorted(views.NAMES)


def test_a_new_database_has_the_declared_tables(url):
    check_tables(url)


def test_an_interrupted_migration_goes_on_and_loses_no_event(url, expected, monkeypatch):
    def interrupt_after(function, calls):
        def interrupted(*arguments):
            function(*arguments)
            if not next(left):
                raise KeyboardInterrupt

        left = iter(range(calls - 1, -1, -1))
        return interrupted

    old = execute(url, "SELECT run_id, series, number, events FROM replays ORDER BY 1, 2, 3")
    execute(url, "DELETE FROM battles WHERE number = 1")  # As a user could have.
    battles = execute(url, "SELECT * FROM battles ORDER BY 1, 2, 3")
    monkeypatch.setattr(old_rows, "STEP_BYTES", 1)
    for module, name, calls in [
        (views, "create_views", 1),
        (old_rows, "store_replays", 3),
        (old_rows, "store_battles", 2),
    ]:
        with monkeypatch.context() as patch, Store(url) as store, pytest.raises(KeyboardInterrupt):
            patch.setattr(module, name, interrupt_after(getattr(module, name), calls))
            store.runs()
        if name == "store_replays":
            assert execute(url, "SELECT count(*) FROM old_replays") == [(len(old) - 2,)]
    assert 0 < len(execute(url, "SELECT * FROM old_battles")) < len(battles)

    keys = {row["id"]: row["key"] for row in query(url, "SELECT * FROM runs")}
    with Store(url) as store:
        for run_id, series, number, events in old:
            replay = store.replay(keys[run_id], series, number)
            assert replay.events.tobytes("F") == zlib.decompress(events)
    total = sum(len(zlib.decompress(row.events)) // 64 for row in old)
    assert query(url, "SELECT count(*) AS n FROM events") == [{"n": total}]
    assert execute(url, "SELECT * FROM battles ORDER BY 1, 2, 3") == battles
    check_tables(url)


def test_a_damaged_replay_is_set_aside_and_the_rest_are_moved(url, expected, caplog):
    [(count,)] = execute(url, "SELECT count(*) FROM replays")
    execute(url, "UPDATE replays SET details = '{' WHERE series = 1 AND number = 3")
    assert query(url, "SELECT count(*) AS n FROM replays") == [{"n": count - 1}]
    assert query(url, "SELECT number FROM damaged_replays") == [{"number": 3}]
    assert "battle 1:3 of the run with id 2 is left" in caplog.text


def test_a_user_s_table_is_not_taken_for_one_of_the_new_ones(url, expected):
    execute(url, "CREATE TABLE events (guests INTEGER)")
    with pytest.raises(vbattle.InputError, match="'events' that vBattle did not make"):
        vbattle.frame(db=url)
    execute(url, "ALTER TABLE events RENAME TO parties")
    assert len(vbattle.frame("raid", "events", db=url))


def test_the_first_release_s_database_opens_whole_and_plays_on(url, expected):
    records = expected["records"]["vbattle.db"]
    assert list(losses(records, records_in(url, records["memory"]))) == []

    resumed = vbattle.run("drill.json", db=url, resume=True)
    assert list(losses(expected["unbroken drill"], outcome(resumed))) == []
    vbattle.run("raid.yaml", db=url)
    with Store(url) as store:
        assert store.recall("diary")["runs"] == records["memory"]["diary"]["runs"] + 1
        with store._database.transaction() as connection:
            assert migrations.revision_of(connection) == migrations.REVISIONS[-1]
