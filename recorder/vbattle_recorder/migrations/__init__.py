"""The migrations that bring a database up to the tables in `vbattle_recorder.tables`.

To change the tables, add a module to versions/ and make it the last of REVISIONS.
"""

from pathlib import Path

from sqlalchemy import Connection, column, inspect, select, table

REVISIONS = ("0001", "0002")
"""Listed here so that opening an up-to-date database need not import Alembic."""

VERSION_TABLE = "vbattle_version"


def revision_of(connection: Connection) -> str | None:
    """The database's revision, or None if it has no tables of ours."""
    if not inspect(connection).has_table(VERSION_TABLE):
        return None
    return connection.scalar(select(column("version_num")).select_from(table(VERSION_TABLE)))


def upgrade(connection: Connection) -> None:
    """Apply every migration that the database lacks."""
    from alembic import command
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(Path(__file__).parent).replace("%", "%%"))
    command.upgrade(config, "head")
