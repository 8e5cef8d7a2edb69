"""The copying of a submission's project into a new folder, within limits. It runs nothing."""

import hashlib
import os
import posixpath
import shutil
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, nullcontext
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from vbattle_contest.grading import sources
from vbattle_contest.grading.sources import SourceFile
from vbattle_schemas.errors import InputError
from vbattle_schemas.reading import printable, suggest

MANIFEST, LONE_MIND = "tournament.yaml", "mind.py"
MOST_FILES = 20_000

_MOST_ARCHIVES = 5


@dataclass(frozen=True)
class Unpacked:
    """What was copied of a submission."""

    sha256: str
    """The SHA-256 of what `sha256sum` prints for the copy's sorted files."""
    files: int
    size: int
    dropped_links: tuple[str, ...]
    """The links that were left out, since they lead to no file of the project."""


def unpack(source: Path, target: Path) -> Unpacked:
    """Call `unpack_files` on a folder, a zip, a tar file or a lone file."""
    with ExitStack() as stack:
        return unpack_files(sources.list_source(source, stack), target)


def unpack_upload(files: Iterable[tuple[str, IO[bytes]]], target: Path) -> Unpacked:
    """Call `unpack_files` on open files and their relative paths. One may be an archive."""
    opener: Any = nullcontext  # The caller closes them.
    listed = [SourceFile(sources.safe_path(name), partial(opener, file)) for name, file in files]
    return unpack_files(listed, target)


def unpack_files(files: Sequence[SourceFile], target: Path) -> Unpacked:
    """Find the project among the files, or in their archives, and copy it to a new folder.

    The copy has only ordinary files, so nothing in it leads outside. Raises InputError, and leaves
    no folder, if there is not exactly one project, or if it is past a limit or cannot be read.
    """
    with ExitStack() as stack:
        project = _project_among(files, stack)
        target.mkdir(mode=0o700, parents=True)
        try:
            return _copy(project, target)
        except BaseException:
            shutil.rmtree(target, ignore_errors=True)
            raise


def _project_among(files: Sequence[SourceFile], stack: ExitStack) -> list[SourceFile]:
    """Return the files of the project, with paths from the folder of its manifest."""
    files = _without_litter(files)
    for _ in range(_MOST_ARCHIVES):
        archive = next((file for file in files if file.is_archive), None)
        if not archive or _folders_with(MANIFEST, [f for f in files if not _is_unpacked(f)]):
            break
        inside = sources.list_archive(archive, stack)
        files = [file for file in files if file is not archive]
        files += _without_litter([f._replace(path=archive.path / f.path) for f in inside])
    roots = _folders_with(MANIFEST, files) or _folders_with(LONE_MIND, files)
    programs = [file for file in files if file.path.suffix == ".py"]
    if not roots and len(programs) == len(files) == 1:
        return [programs[0]._replace(path=PurePosixPath(LONE_MIND))]
    if not roots:
        raise InputError(_why_no_project(files))
    if len(roots) > 1:
        both = printable(f"{roots[0]} and {roots[1]}")
        raise InputError(f"it holds more than one project: {both}. Submit only one.")
    return [
        file._replace(path=file.path.relative_to(roots[0]))
        for file in files
        if roots[0] in file.path.parents
    ]


def _is_unpacked(file: SourceFile) -> bool:
    return any(part.lower().endswith(sources.ARCHIVES) for part in file.path.parent.parts)


def _without_litter(files: Sequence[SourceFile]) -> list[SourceFile]:
    environments = {file.path.parent for file in files if file.path.name == "pyvenv.cfg"}
    environments.discard(PurePosixPath())
    return [
        file
        for file in files
        if not any(map(sources.is_litter, file.path.parts))
        and environments.isdisjoint(file.path.parents)
    ]


def _folders_with(name: str, files: Sequence[SourceFile]) -> list[PurePosixPath]:
    """Return the outermost folders that hold a file of this name."""
    folders = {file.path.parent for file in files if file.path.name == name}
    return sorted(folder for folder in folders if folders.isdisjoint(folder.parents))


def _why_no_project(files: Sequence[SourceFile]) -> str:
    names = [file.path.name for file in files[:MOST_FILES]]
    for name in names:
        if name.lower().endswith((".rar", ".7z", ".xz", ".bz2")):
            return f"{printable(name)} cannot be unpacked. Submit a zip instead."
    return f"it has no {MANIFEST}, which says how to run its mind.{suggest(MANIFEST, names[:200])}"


def _copy(project: list[SourceFile], target: Path) -> Unpacked:
    ordinary = {file.path: file for file in project if file.link is None}
    folders = {folder for file in project for folder in file.path.parents}
    if len(project) + len(folders) - 1 > MOST_FILES:
        raise InputError(f"it has over {MOST_FILES:,} files and folders.")
    hashes: dict[bytes, bytes] = {}
    dropped, size = [], 0
    for file in project:
        linked = PurePosixPath(posixpath.normpath(file.path.parent / (file.link or file.path.name)))
        if not (original := ordinary.get(linked)):
            dropped.append(str(file.path))
            continue
        copy = target / file.path
        with sources.reporting_errors(str(file.path)):
            if file.path in folders or copy.exists():
                raise InputError(f"it holds {printable(str(file.path))} twice.")
            copy.parent.mkdir(parents=True, exist_ok=True)
            with original.open() as content:
                size += sources.copy_at_most(content, copy, sources.MOST_BYTES - size)
            copy.chmod(0o700)  # A zip from Windows does not say which files are programs.
            with copy.open("rb") as written:
                digest = hashlib.file_digest(written, "sha256").hexdigest()
        hashes[os.fsencode(file.path)] = digest.encode()
    lines = b"".join(b"%s  ./%s\n" % (hashes[name], name) for name in sorted(hashes))
    return Unpacked(hashlib.sha256(lines).hexdigest(), len(hashes), size, tuple(dropped))
