"""The sorting of a folder or a bulk download into each entrant's submission."""

import logging
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath

from vbattle_contest.folder import Entrant
from vbattle_contest.grading import sources
from vbattle_contest.grading.labels import Label, RosterIndex, read_label
from vbattle_contest.grading.sources import SourceFile
from vbattle_schemas.errors import InputError
from vbattle_schemas.reading import printable, suggest

log = logging.getLogger(__name__)

_PROJECT_SUFFIXES = (*sources.ARCHIVES, ".rar", ".7z", ".py")
_MOST_WRAPPERS = 3


@dataclass
class _Entry:
    """A file or a folder among the submissions."""

    name: str
    is_folder: bool
    files: Callable[[], list[SourceFile]]
    """Lists the file itself, or the files in the folder. Raises InputError."""

    def __post_init__(self) -> None:
        self.label: Label = read_label(self.name)


@dataclass
class Found:
    """One entrant's submission, not yet read."""

    entries: list[_Entry]

    @property
    def source(self) -> str:
        return ", ".join(printable(entry.name) for entry in self.entries)

    @property
    def is_late(self) -> bool:
        return any(entry.label.is_late for entry in self.entries)

    def files(self) -> list[SourceFile]:
        """List its files, under the names that the entrant gave them. Raises InputError."""
        files: dict[PurePosixPath, SourceFile] = {}
        for entry in sorted(self.entries, key=lambda each: each.label.upload):
            name = sources.safe_path(entry.label.file)
            for file in entry.files():
                path = name / file.path if entry.is_folder else name
                files[path] = file._replace(path=path)
        return list(files.values())


@dataclass
class Matches:
    """The submissions by login, and the names of the files and folders that fit no one entrant."""

    found: dict[str, Found] = field(default_factory=dict)
    unmatched: list[str] = field(default_factory=list)


def match_submissions(source: Path, entrants: Sequence[Entrant], stack: ExitStack) -> Matches:
    """Match all in a folder or an archive to the entrants. It can be read until `stack` closes.

    A revoked entrant's submission is left out. Raises InputError if `source` cannot be read, or if
    it has two submissions of one entrant and nothing says which counts.
    """
    index, matches = RosterIndex(entrants), Matches()
    logins = {entrant.login: entrant for entrant in entrants}
    words = {word for entrant in entrants for word in entrant.name.split() if not word.isascii()}
    candidates: dict[str, list[tuple[bool, _Entry]]] = defaultdict(list)
    for entry in _unwrapped(source, index, stack, words):
        name = printable(entry.name)
        owners, is_whole = index.owners(entry.label)
        if len(owners) > 1:
            owners = {login for login in owners if not logins[login].revoked} or owners
        if len(owners) != 1:
            matches.unmatched.append(name)
            log.warning("%s is left out: %s", name, _why_unmatched(entry, owners, logins))
        elif (owner := logins[min(owners)]).revoked:
            log.warning("%s is left out, since %s is revoked", name, owner.login)
        else:
            candidates[owner.login].append((is_whole, entry))
            if not is_whole:
                log.info("%s is taken to be from %s", name, owner.name)
    conflicts = []
    for login, own in candidates.items():
        entries = _latest(own)
        if (
            len({(e.label.platform, e.label.number or e.label.attempt or e.name) for e in entries})
            > 1
        ):
            conflicts.append(f"\n  {logins[login].name}: {Found(entries).source}")
        matches.found[login] = Found(entries)
    if conflicts:
        raise InputError(f"keep only one submission for each entrant:{''.join(conflicts)}")
    return matches


def _latest(own: list[tuple[bool, _Entry]]) -> list[_Entry]:
    """Return the entries of the last attempt, and say which are passed over."""

    def rank(is_whole: bool, entry: _Entry) -> tuple[bool, str]:
        return is_whole, entry.label.attempt

    best = max(rank(*each) for each in own)
    entries = [entry for is_whole, entry in own if rank(is_whole, entry) == best]
    unzipped = {entry.label.owner for entry in entries if entry.is_folder}
    entries = [
        e for e in entries if e.is_folder or e.label.platform or e.label.owner not in unzipped
    ]
    for _, entry in own:
        if entry not in entries:
            log.warning("%s is left out, for %s", printable(entry.name), Found(entries).source)
    return entries


def _why_unmatched(entry: _Entry, owners: set[str], logins: dict[str, Entrant]) -> str:
    if owners:
        return f"it could be from {' or '.join(sorted(owners))}. Name it by the right login."
    hint = suggest(entry.label.owner, [each.name for each in logins.values()])
    return f"it has no entrant's name, login or id.{hint}"


def _unwrapped(source: Path, index: RosterIndex, stack: ExitStack, words: set[str]) -> list[_Entry]:
    """List the submissions, which may be inside a download's own folder or archive."""
    if source.is_dir():
        with sources.reporting_errors(str(source)):
            paths = sorted(source.iterdir())
        entries = [_on_disk(path, stack) for path in paths]
    else:
        entries = _grouped(sources.list_source(source, stack, words))
    for _ in range(_MOST_WRAPPERS):
        entries = list(filter(_may_be_submitted, entries))
        if len(entries) != 1 or index.owners((only := entries[0]).label)[0]:
            break
        if source.is_dir() and (source := source / only.name).exists():
            return _unwrapped(source, index, stack, words) if source.suffix != ".py" else entries
        files = only.files()
        entries = _grouped(files if only.is_folder else sources.list_archive(files[0], stack))
    return list(filter(_may_be_submitted, entries))


def _may_be_submitted(entry: _Entry) -> bool:
    if entry.name.startswith(".") or sources.is_litter(entry.name) or not entry.label.file:
        return False
    is_project = entry.is_folder or entry.name.lower().endswith(_PROJECT_SUFFIXES)
    return is_project or entry.label.platform is not None


def _on_disk(path: Path, stack: ExitStack) -> _Entry:
    """A link at this level is the organiser's own, and is followed."""
    if path.is_dir():
        return _Entry(path.name, True, partial(sources.list_source, path, stack))
    return _Entry(path.name, False, lambda: [sources.lone_file(path)])


def _grouped(files: list[SourceFile]) -> list[_Entry]:
    entries, folders = [], defaultdict(list)
    for file in files:
        first, *rest = file.path.parts
        if rest:
            folders[first].append(file._replace(path=PurePosixPath(*rest)))
        else:
            entries.append(_Entry(first, False, [file].copy))
    return entries + [_Entry(name, True, inside.copy) for name, inside in folders.items()]
