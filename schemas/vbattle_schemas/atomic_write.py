"""Atomic file writes, which never destroy a file that a user could not make again."""

import filecmp
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.reading import printable, read_document
from vbattle_schemas.reading.text_file import MAX_BYTES, MEGABYTE, read_limited

_KINDS_BY_SUFFIX = {".py": "a Python file", ".tmx": "a Tiled map", ".tmj": "a Tiled map"}
_DOCUMENT_SUFFIXES = (".yaml", ".yml", ".json", ".properties")
_REQUIRED_KEYS = {"a tournament": {"factions"}, "a warrior": {"hp", "rest"}}
_SQLITE_HEADER = b"SQLite format 3\0"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary path, which replaces `path` only if the block succeeds.

    An OSError becomes a VBattleError that names `path`.
    """
    temporary = path.parent / f".{secrets.token_hex(8)}"
    try:
        with _reporting_errors(path):
            yield temporary
            temporary.replace(path)
    finally:
        with suppress(OSError):
            temporary.unlink()


@contextmanager
def writing_output(path: Path) -> Iterator[Path]:
    """Like `replacing`, for a file that the user names: any earlier one is kept as NAME.bak.

    Raises InputError if `check_output` refuses the path.
    """
    check_output(path)
    if path.exists() and not path.is_file():  # Such as /dev/stdout.
        with _reporting_errors(path):
            yield path
        return
    path = path.resolve() if path.is_symlink() else path
    with replacing(path) as temporary:
        yield temporary
        if path.is_file() and not filecmp.cmp(path, temporary, shallow=False):
            back_up(path)


def back_up(path: Path) -> None:
    """Rename a file to NAME.bak, over any earlier backup."""
    path.replace(path.with_name(f"{path.name}.bak"))


def check_output(path: Path) -> None:
    """Raise InputError if `path` is a database, a program, a map, a tournament or a warrior."""
    with suppress(OSError):
        if path.is_file() and (kind := _kind_of(path)):
            raise InputError(f"{printable(str(path))} is {kind}: name another file to write.")


@contextmanager
def _reporting_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise VBattleError(f"cannot write {printable(str(path))}: {error.strerror}") from error


def _kind_of(path: Path) -> str | None:
    """What to call the file in a refusal, or None if it may be replaced."""
    start = read_limited(path, MEGABYTE)
    if start.startswith(_SQLITE_HEADER):
        return "a database"
    if path.suffix.lower() not in _DOCUMENT_SUFFIXES:
        return _KINDS_BY_SUFFIX.get(path.suffix.lower())
    if len(start) > MEGABYTE and b"factions" not in read_limited(path, MAX_BYTES):
        return None  # It may be a large table, which is slow to parse.
    try:
        data = read_document(path).data
    except InputError:
        return None
    return next((kind for kind, keys in _REQUIRED_KEYS.items() if keys <= data.keys()), None)
