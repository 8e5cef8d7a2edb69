"""The check that a run's output files overwrite neither each other nor its inputs."""

from contextlib import suppress
from pathlib import Path

from vbattle_runner.tournament.loader import Origin
from vbattle_runner.tournament.setup_builder import MindRole, refuse
from vbattle_schemas.atomic_write import check_output
from vbattle_schemas.errors import InputError
from vbattle_schemas.reading import printable


class OutputFiles:
    """The files that a run will write. A clash raises InputError before anything is written.

    Making it checks the minds' `save` files, each of which may also be a `load` file.
    """

    def __init__(self, origin: Origin, roles: list[MindRole]) -> None:
        self._uses = dict.fromkeys(origin.files, "a file that the tournament is read from")
        for role in roles:
            if role.spec.save:
                path = origin.folder / role.spec.save
                try:
                    if not path.parent.is_dir():
                        raise InputError("there is no such folder to write in.")
                    check_output(path)
                    self._claim(path, f"the `save` file of {role.faction}'s {role.path}")
                except InputError as error:
                    refuse(origin, (*role.loc, "save"), str(error))
        for role in roles:
            if role.spec.load:
                use = f"the `load` file of {role.faction}"
                self._uses.setdefault(origin.folder / role.spec.load, use)

    def add_log(self, path: Path) -> None:
        self._claim(path, "the file of --log")
        check_output(path)

    def add_database(self, path: Path) -> None:
        self._claim(path, "the file of --db")
        for part in ("wal", "shm"):
            self._claim(Path(f"{path}-{part}"), "part of the database")

    def _claim(self, path: Path, use: str) -> None:
        for other, its_use in self._uses.items():
            if _is_same(path, other):
                raise InputError(f"{printable(path.name)} cannot be both {use} and {its_use}.")
        self._uses[path] = use


def _is_same(one: Path, other: Path) -> bool:
    with suppress(OSError):
        return one.samefile(other)
    return one.resolve() == other.resolve()
