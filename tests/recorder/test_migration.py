"""The migration of a released database, with its rows, on each kind of database."""

import json
import shutil
from pathlib import Path

from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, select

import vbattle
from tests.formats.inspection import EXPECTED, SAMPLES, losses, outcome, records_in
from vbattle_recorder import migrations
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


def test_the_first_release_s_database_opens_whole_and_plays_on(url, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(SAMPLES / "0.1.0", tmp_path / "sample"))
    expected = json.loads(Path(EXPECTED).read_bytes())
    records = expected["records"]["vbattle.db"]
    restore_first_revision(url, "vbattle.db")

    assert list(losses(records, records_in(url, records["memory"]))) == []

    resumed = vbattle.run("drill.json", db=url, resume=True)
    assert list(losses(expected["unbroken drill"], outcome(resumed))) == []
    vbattle.run("raid.yaml", db=url)
    with Store(url) as store:
        assert store.recall("diary")["runs"] == records["memory"]["diary"]["runs"] + 1
        with store._database.transaction() as connection:
            assert migrations.revision_of(connection) == migrations.REVISIONS[-1]
