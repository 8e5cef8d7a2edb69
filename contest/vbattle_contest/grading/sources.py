"""The files of a folder or an archive, listed but not yet unpacked. Nothing in them is trusted."""

import gzip
import io
import os
import stat
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import IO, NamedTuple, cast

from vbattle_schemas.errors import InputError
from vbattle_schemas.reading import printable
from vbattle_schemas.reading.text_file import MEGABYTE

MOST_BYTES = 200_000_000
MOST_RATIO = 200
"""How many times its own size an archive may hold, once that is more than `_SMALL_BYTES`."""
ARCHIVES = (".zip", ".tar", ".tar.gz", ".tgz")

_SMALL_BYTES = 16 * MEGABYTE
_MOST_ENTRIES = 200_000  # Before those that are left out, such as a virtual environment's.
_LONGEST_PATH, _DEEPEST_PATH = 1000, 40
_LITTER = {".git", ".venv", "__pycache__", "__macosx", ".ds_store", "thumbs.db", "desktop.ini"}
_IS_ENCRYPTED, _IS_UTF8 = 0x1, 0x800
# Windows names the files in a zip in the DOS code page of its language, and does not say which.
_DOS_ENCODINGS = [f"cp{page}" for page in (437, 850, 852, 857, 866, 737, 775, 862, 874, 932, 949)]
_DOS_ENCODINGS += ["gb18030", "big5hkscs"]
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError, NotImplementedError)


class SourceFile(NamedTuple):
    """A file that can be read, under a relative path that stays inside its folder."""

    path: PurePosixPath
    open: Callable[[], IO[bytes]]
    link: str | None = None
    """Where it points, if it is a link. A link is never opened."""

    @property
    def is_archive(self) -> bool:
        return self.link is None and self.path.name.lower().endswith(ARCHIVES)


def safe_path(name: str) -> PurePosixPath:
    """Return a name from any system as a path. Raises InputError if it could leave its folder."""
    path = PurePosixPath(name.replace("\\", "/"))
    if len(name) > _LONGEST_PATH or len(path.parts) > _DEEPEST_PATH:
        raise InputError(f"the path {printable(name[:60])}... is too long.")
    has_drive = any(PureWindowsPath(part).drive for part in path.parts)
    if not path.parts or path.is_absolute() or has_drive or ".." in path.parts or "\0" in name:
        raise InputError(f"the path '{printable(name)}' does not stay inside its folder.")
    return path


def is_litter(name: str) -> bool:
    """Whether a file or folder is one that a system or a tool leaves in a project."""
    return name.lower() in _LITTER or name.startswith("._")


def list_source(source: Path, stack: ExitStack, words: Collection[str] = ()) -> list[SourceFile]:
    """List a folder, an archive or a lone file. The files can be read until `stack` closes.

    `words` are likely in the names, and tell the encoding of an old zip. Raises InputError.
    """
    with reporting_errors(source.name):
        if source.is_dir():
            return list(_list_folder(source))
        source.stat()
        if source.name.lower().endswith(".zip"):
            return _list_zip(source, stack, words)
        file = lone_file(source)
        return list_archive(file, stack) if file.is_archive else [file]


def lone_file(path: Path) -> SourceFile:
    return SourceFile(PurePosixPath(path.name), partial(io.FileIO, path))


def list_archive(archive: SourceFile, stack: ExitStack) -> list[SourceFile]:
    """List an archive that is itself in a folder or an archive. Raises InputError."""
    name = archive.path.name
    copy = Path(stack.enter_context(TemporaryDirectory(prefix="vbattle-"))) / "archive"
    with reporting_errors(name):
        with archive.open() as packed:
            size = copy_at_most(packed, copy, MOST_BYTES)
        if name.lower().endswith(".zip"):
            return _list_zip(copy, stack, ())
        if name.lower().endswith("gz"):
            with gzip.open(copy) as packed_tar:
                copy = copy.with_suffix(".tar")
                _check_ratio(copy_at_most(packed_tar, copy, MOST_BYTES), size)
        return list(_list_tar(stack.enter_context(tarfile.open(copy, "r:"))))


def copy_at_most(source: IO[bytes] | io.BufferedIOBase, target: Path, most: int) -> int:
    """Copy to a new file, and return its size. Raises InputError as soon as that passes `most`."""
    size = 0
    with target.open("xb") as file:
        while piece := source.read(MEGABYTE):
            size += len(piece)
            if size > most:
                raise InputError(f"it is over {MOST_BYTES:,} bytes.")
            file.write(piece)
    return size


@contextmanager
def reporting_errors(name: str) -> Iterator[None]:
    """Turn an error in reading or copying the file of this name into an InputError."""
    try:
        yield
    except (*_DAMAGE, gzip.BadGzipFile, ValueError, OverflowError) as error:
        cause = printable(str(error)[:100])
        raise InputError(f"{printable(name)} is damaged or cut short ({cause}).") from None
    except OSError as error:
        raise InputError(f"cannot read {printable(name)}: {error.strerror}.") from None


def _list_folder(root: Path) -> Iterator[SourceFile]:
    folders = [root]
    while folders:
        for path in sorted(folders.pop().iterdir()):
            mode = path.lstat().st_mode
            if is_litter(path.name):
                continue
            if stat.S_ISDIR(mode):
                if not os.path.lexists(path / "pyvenv.cfg"):
                    folders.append(path)
            elif stat.S_ISREG(mode) or stat.S_ISLNK(mode):
                link = str(path.readlink()) if stat.S_ISLNK(mode) else None
                name = PurePosixPath(path.relative_to(root).as_posix())
                yield SourceFile(name, partial(io.FileIO, path), link)


class _ZipReader(io.FileIO):
    """A zip on disk. `zipfile` loads the whole index in one read, which is limited here."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size and size > _SMALL_BYTES:
            raise InputError("the zip holds too many files.")
        return super().read(size)


def _list_zip(path: Path, stack: ExitStack, words: Collection[str]) -> list[SourceFile]:
    archive = zipfile.ZipFile(stack.enter_context(_ZipReader(path)))
    entries = archive.infolist()
    _check_ratio(sum(entry.file_size for entry in entries), path.stat().st_size)
    files = []
    for entry, name in zip(entries, _names_in_zip(entries, words), strict=True):
        if name.endswith(("/", "\\")):
            continue
        if entry.flag_bits & _IS_ENCRYPTED:
            raise InputError("the zip has a password. Make it again without one.")
        # `zipfile` puts no bound on what the other methods inflate at once.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("the zip has an unusual compression. Make it again with Deflate.")
        link = None
        if stat.S_ISLNK(entry.external_attr >> 16):
            with archive.open(entry) as content:
                link = content.read(_LONGEST_PATH).decode(errors="replace")
        files.append(SourceFile(_composed(name), partial(archive.open, entry), link))
    return files


def _names_in_zip(entries: list[zipfile.ZipInfo], words: Collection[str]) -> list[str]:
    """Decode the names that are not marked as UTF-8, which `zipfile` takes for cp437."""
    names = [entry.orig_filename for entry in entries]
    unmarked = {
        index: name.encode("cp437")
        for index, name in enumerate(names)
        if not name.isascii() and not entries[index].flag_bits & _IS_UTF8
    }
    encoding = _encoding_of(b"\n".join(unmarked.values()), words)
    for index, raw in unmarked.items():
        names[index] = raw.decode(encoding, errors="replace")
    return names


def _encoding_of(names: bytes, words: Collection[str]) -> str:
    with suppress(UnicodeDecodeError):
        names.decode()
        return "utf-8"  # As macOS and Linux write it, with no mark.
    import chardet  # Slow to import.

    def words_found(encoding: str) -> int:
        text = names[:MEGABYTE].decode(encoding, errors="replace").casefold()
        return sum(word.casefold() in text for word in words)

    guess = chardet.detect(
        names, include_encodings=_DOS_ENCODINGS, no_match_encoding="cp437", compat_names=False
    )
    return max([guess["encoding"] or "cp437", *_DOS_ENCODINGS], key=words_found)


def _list_tar(archive: tarfile.TarFile) -> Iterator[SourceFile]:
    for count, entry in enumerate(archive):
        if count == _MOST_ENTRIES:
            raise InputError("the archive holds too many files.")
        if entry.isreg() or entry.issym():
            content = cast(Callable[[], IO[bytes]], partial(archive.extractfile, entry))
            link = entry.linkname if entry.issym() else None
            yield SourceFile(_composed(entry.name), content, link)


def _composed(name: str) -> PurePosixPath:
    return safe_path(unicodedata.normalize("NFC", name))  # macOS decomposes accents.


def _check_ratio(unpacked: int, packed: int) -> None:
    if unpacked > max(_SMALL_BYTES, MOST_RATIO * packed):
        raise InputError(f"the archive unpacks to more than {MOST_RATIO} times its size.")
