"""Checks the files that a run will write, before it writes any."""

from contextlib import suppress
from pathlib import Path

from vbattle_runner.tournament.loader import LoadedTournament
from vbattle_runner.tournament.setup_builder import MindRole, refuse
from vbattle_schemas.atomic_write import check_output
from vbattle_schemas.errors import InputError
from vbattle_schemas.reading import printable


def check_outputs(loaded: LoadedTournament, roles: list[MindRole], flags: dict[str, Path]) -> None:
    """`flags` has the file of each, such as "log". A `save` file may be one that is loaded."""
    taken = dict.fromkeys(loaded.files, "a file that the tournament is read from")
    for role in roles:
        if role.spec.save:
            path = loaded.folder / role.spec.save
            try:
                if not path.parent.is_dir():
                    raise InputError("there is no such folder to write in.")
                check_output(path)
                _claim(taken, path, f"the `save` file of {role.faction}'s {role.path}")
            except InputError as error:
                refuse(loaded, (*role.loc, "save"), str(error))
    for role in roles:
        if role.spec.load:
            taken.setdefault(loaded.folder / role.spec.load, f"the `load` file of {role.faction}")
    for flag, path in flags.items():
        _claim(taken, path, f"the file of --{flag}")
        if flag == "db":
            taken |= {Path(f"{path}-{part}"): "part of the database" for part in ("wal", "shm")}
        else:
            check_output(path)


def _claim(taken: dict[Path, str], path: Path, use: str) -> None:
    for other, its_use in taken.items():
        if _is_same(path, other):
            raise InputError(f"{printable(path.name)} cannot be both {use} and {its_use}.")
    taken[path] = use


def _is_same(one: Path, other: Path) -> bool:
    with suppress(OSError):
        return one.samefile(other)
    return one.resolve() == other.resolve()
