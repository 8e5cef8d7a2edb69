"""The loader of tournaments, warriors and maps, from files or by their bundled names."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from os.path import isfile
from pathlib import Path
from typing import Any, TypeVar

from vbattle_runner.tournament.overrides import Overrides, apply_overrides, plain
from vbattle_schemas.errors import InputError
from vbattle_schemas.files.hexmap import HexMap
from vbattle_schemas.files.tournament import Tournament
from vbattle_schemas.files.warrior import Warrior
from vbattle_schemas.reading import Document, Loc, printable, read_document, suggest

_SUPPORT_SUFFIXES = {".md", ".png", ".py", ".tsj", ".tsx"}

_Result = TypeVar("_Result")


@dataclass(frozen=True)
class Origin:
    """The source of the description of a tournament or of a mind."""

    folder: Path
    """The folder that relative paths, such as those of minds' files, start from."""
    document: Document = field(default_factory=lambda: Document({}, "tournament"), repr=False)
    files: frozenset[Path] = frozenset()
    """The files that the description was read from."""
    sources: dict[str, bytes] = field(default_factory=dict, repr=False, compare=False)
    """The minds' Python files, as they were when each was first read."""

    def where(self, loc: Loc) -> str:
        """The "file:line" or the `--set` that gave a field, such as ("factions", "red", "mind")."""
        return self.document.where(loc)


@dataclass(frozen=True)
class LoadedTournament(Origin):
    """A tournament, with its origin."""

    tournament: Tournament = field(kw_only=True)


def bundled(kind: str) -> dict[str, Path]:
    """The "warriors", "tournaments" or "maps" that come with vBattle, by name."""
    folder = Path(str(files("vbattle") / "bundled" / kind))
    paths = sorted(folder.glob("[!._]*.*"))
    return {path.stem: path for path in paths if path.suffix not in _SUPPORT_SUFFIXES}


def locate(source: str | Path, *kinds: str, folder: Path = Path()) -> Path:
    """The file at this path from `folder`, or else the bundled one of this name and these kinds.

    Raises InputError, with a suggestion, if there is neither.
    """
    name = str(source)
    path = folder / name
    for candidate in (path, folder / name.replace("\\", "/")):
        if isfile(candidate):  # noqa: PTH113 (Path.is_file raises on a name that is too long)
            return candidate
    known = {stem: file for kind in reversed(kinds) for stem, file in bundled(kind).items()}
    if name in known:
        return known[name]
    try:
        neighbours = [file.name for file in path.parent.iterdir() if file.is_file()]
    except (OSError, ValueError):
        neighbours = []
    hint = suggest(path.name, [*neighbours, *known])
    if known and not hint:
        hint = f" These are bundled: {', '.join(sorted(known))}."
    what = " or ".join(kind.removesuffix("s") for kind in kinds)
    raise InputError(
        f"there is no file '{printable(str(path))}', and no such bundled {what}.{hint}"
    )


def build_validators() -> None:
    """Build a tournament's validators, once. A warrior's comes first, so that it is shared."""
    Warrior.model_rebuild()
    Tournament.model_rebuild()


def load_tournament(
    source: str | Path | Mapping[str, Any], *overrides: Overrides, document: Document | None = None
) -> LoadedTournament:
    """Read a file, a bundled tournament or plain data, and apply the overrides in order.

    `document` is the file's, if it has been read already. Raises InputError if the result does not
    fit the schema. `validate_tournament` checks the rest.
    """
    files_read: set[Path] = set()
    if isinstance(source, Mapping):
        document, folder = Document(plain(source), "tournament"), Path()
    else:
        path = locate(source, "tournaments")
        # A bundled tournament names no files, so any path in it came from the user's overrides.
        is_bundled = path in bundled("tournaments").values()
        document, folder = document or read_document(path), Path() if is_bundled else path.parent
        files_read.add(path)
        document.data.setdefault("name", path.stem[:100])

    def record_file(name: Any) -> Any:
        file = name.get("file") if isinstance(name, Mapping) else name
        if isinstance(file, str | Path) and isfile(folder / file):  # noqa: PTH113
            files_read.add(folder / file)
        return name

    def read_warrior(name: str) -> Document:
        return read_document(locate(record_file(name), "warriors", folder=folder))

    for each in overrides:
        apply_overrides(document, each, read_warrior)
    changed = {at[0] for at, place in document.places.items() if at and place.startswith("--set")}
    if changed & {"factions", "sides"} and "description" not in changed:
        document.data.pop("description", None)  # It says who plays, which may no longer be true.
    context = {
        "warrior": _as_validator(cache(lambda name: load_warrior(record_file(name), folder))),
        "map": _as_validator(lambda spec: load_map(record_file(spec), folder=folder)),
    }
    build_validators()
    tournament = document.validate(Tournament, context)
    return LoadedTournament(
        folder.absolute(),
        document,
        frozenset(map(Path.absolute, files_read)),
        tournament=tournament,
    )


def load_warrior(source: str | Path, folder: Path = Path()) -> Warrior:
    """Read a warrior file, or a bundled warrior by name. Raises InputError if it is invalid."""
    return read_document(locate(source, "warriors", folder=folder)).validate(Warrior)


def load_map(source: str | Path | Mapping[str, Any], *, folder: Path = Path()) -> HexMap:
    """Read a map file, a bundled map by name, or anything else that a tournament's `map` takes.

    Raises InputError if it is invalid.
    """
    from vbattle_engine.maps.loader import read_map

    if isinstance(source, Mapping):
        if isinstance(file := source.get("file"), str):
            source = {**source, "file": str(locate(file, "maps", folder=folder).absolute())}
        return read_map(source, folder)
    if not isinstance(source, str | Path):
        raise InputError("should be a map's path, a bundled map's name, or keys and values.")
    if "\n" in str(source):
        return read_map(source, folder)
    return read_map(locate(source, "maps", folder=folder), Path())


def _as_validator(read: Callable[[Any], _Result]) -> Callable[[Any], _Result]:
    """Wrap a reader, so that its failure is one more problem of the file being validated."""

    def validator(value: Any) -> _Result:
        try:
            return read(value)
        except InputError as error:
            raise ValueError(str(error)) from error

    return validator
