"""Replaces a file whole or not at all, and never one that a user could not make again."""

import filecmp
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.reading import printable, read_document
from vbattle_schemas.reading.text_file import MAX_BYTES, MEGABYTE, read_past

_SOURCES = {".py": "a Python file", ".tmx": "a Tiled map", ".tmj": "a Tiled map"}
_DOCUMENTS = (".yaml", ".yml", ".json", ".properties")
_KINDS = {"a tournament": {"factions"}, "a warrior": {"hp", "rest"}}
_SQLITE = b"SQLite format 3\0"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a draft to write. It takes the file's name at the end, so a failure spares the old."""
    draft = path.parent / f".{secrets.token_hex(8)}"
    try:
        with _explained(path):
            yield draft
            draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def writing_output(path: Path) -> Iterator[Path]:
    """`replacing`, for a file that the user names. What it replaces is kept as NAME.bak."""
    check_output(path)
    if path.exists() and not path.is_file():  # Such as /dev/stdout.
        with _explained(path):
            yield path
        return
    path = path.resolve() if path.is_symlink() else path
    with replacing(path) as draft:
        yield draft
        if path.is_file() and not filecmp.cmp(path, draft, shallow=False):
            back_up(path)


def back_up(path: Path) -> None:
    path.replace(path.with_name(f"{path.name}.bak"))


def check_output(path: Path) -> None:
    """Refuse to write over a database, or over a file of a kind that people write."""
    with suppress(OSError):
        if path.is_file() and (kind := _kind_of(path)):
            raise InputError(f"{printable(str(path))} is {kind}: name another file to write.")


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise VBattleError(f"cannot write {printable(str(path))}: {error.strerror}") from error


def _kind_of(path: Path) -> str | None:
    start = read_past(path, MEGABYTE)
    if start.startswith(_SQLITE):
        return "a database"
    if path.suffix.lower() not in _DOCUMENTS:
        return _SOURCES.get(path.suffix.lower())
    if len(start) > MEGABYTE and b"factions" not in read_past(path, MAX_BYTES):
        return None  # It may be a large table, which is slow to parse.
    try:
        data = read_document(path).data
    except InputError:
        return None
    return next((kind for kind, keys in _KINDS.items() if keys <= data.keys()), None)
