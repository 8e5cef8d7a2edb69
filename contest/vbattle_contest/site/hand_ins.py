"""Hand-ins: the projects that entrants upload, which are checked and kept but never run."""

import io
import zipfile
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from pydantic import ValidationError

from vbattle_contest.folder import Contest
from vbattle_contest.grading.manifest import check_submission
from vbattle_contest.grading.unpacking import unpack_upload
from vbattle_gui.contest.contest_info import HandIn
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.private_files import write_private
from vbattle_schemas.records.results import NotFoundError


def accept(contest: Contest, login: str, files: Iterable[tuple[str, IO[bytes]]]) -> None:
    """Replace an entrant's hand-in by these files, given with their paths.

    Raises InputError, and keeps the earlier hand-in, if it is late or grading would not take it.
    """
    now, deadline = datetime.now(UTC), contest.settings.deadline
    if deadline and now > deadline:
        raise InputError("the deadline has passed.")
    kept = contest.hand_ins / login
    try:
        contest.hand_ins.mkdir(mode=0o700, exist_ok=True)
        with TemporaryDirectory(prefix=".upload-", dir=contest.folder) as temporary:
            project = Path(temporary) / "project"
            try:
                unpacked = unpack_upload(files, project)
                starts = check_submission(project)
            except InputError as error:
                raise InputError(f"grading would not take this: {error}") from None
            receipt = HandIn(
                at=now,
                files=unpacked.files,
                size=unpacked.size,
                sha256=unpacked.sha256,
                starts=starts,
            )
            with suppress(FileNotFoundError):
                kept.rename(Path(temporary) / "earlier")
            project.rename(kept)
            write_private(_receipt_file(contest, login), receipt.model_dump_json())
    except OSError as error:
        raise VBattleError(f"cannot write {kept}: {error.strerror}") from error


def receipt_of(contest: Contest, login: str) -> HandIn | None:
    """Return the receipt for an entrant's hand-in, or None if there is none."""
    with suppress(OSError, ValidationError):
        if (contest.hand_ins / login).is_dir():
            return HandIn.model_validate_json(_receipt_file(contest, login).read_bytes())
    return None


def zipped(contest: Contest, login: str) -> bytes:
    """Return an entrant's hand-in as a zip. Raises NotFoundError if there is none."""
    if not (folder := contest.hand_ins / login).is_dir():
        raise NotFoundError("that entrant has handed in nothing")
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for path in sorted(folder.rglob("*")):
            archive.write(path, path.relative_to(contest.hand_ins))
    return content.getvalue()


def _receipt_file(contest: Contest, login: str) -> Path:
    return contest.folder / "receipts" / f"{login}.json"
