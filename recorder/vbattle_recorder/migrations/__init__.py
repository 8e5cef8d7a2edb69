"""The migrations that bring a database up to the tables in `vbattle_recorder.tables`.

To change the tables, add a module to versions/ and make it the last of REVISIONS. If the
views change, the new module calls `create_views` in place of the module that did.
"""

from pathlib import Path

from sqlalchemy import Column, Connection, MetaData, String, Table, inspect, select

from vbattle_recorder import tables

REVISIONS = ("0001", "0002", "0003")
"""Listed here so that opening an up-to-date database need not import Alembic."""

VERSION_TABLE = "vbattle_version"
_VERSIONS = Table(VERSION_TABLE, MetaData(), Column("version_num", String(32), primary_key=True))


def revision_of(connection: Connection) -> str | None:
    """The database's revision, or None if it has no tables of ours."""
    if not inspect(connection).has_table(VERSION_TABLE):
        return None
    return connection.scalar(select(_VERSIONS))


def has_old_rows(connection: Connection) -> bool:
    """Whether `old_rows.move_old_rows` has yet to finish."""
    return inspect(connection).has_table("old_replays")


def upgrade(connection: Connection) -> None:
    """Apply every migration that the database lacks."""
    # Alembic is slow to import. Only MySQL needs it at first, as it cannot undo a partial setup.
    if connection.dialect.name != "mysql" and revision_of(connection) is None:
        _create_tables(connection)
        return
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    command.upgrade(config, "head")


def _create_tables(connection: Connection) -> None:
    from vbattle_recorder.views import create_views

    _VERSIONS.create(connection, checkfirst=True)
    tables.metadata.create_all(connection, checkfirst=False)
    create_views(connection)
    connection.execute(_VERSIONS.insert(), {"version_num": REVISIONS[-1]})
