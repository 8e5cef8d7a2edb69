"""The writer of files that hold secrets, and so are for their owner alone."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from stat import S_IFREG

from vbattle_schemas.atomic_write import replacing


def write_private(path: Path, content: str | bytes, *, is_shared: bool = False) -> None:
    """Replace a file, atomically, by one that only the owner of its folder may read.

    If it `is_shared`, anyone who can reach the folder may read it. Raises VBattleError.
    """
    with replacing(path) as draft:
        for folder in reversed([each for each in path.parents if not each.exists()]):
            folder.mkdir(mode=0o755 if is_shared else 0o700, exist_ok=True)
            give_to_folder_owner(folder)
        draft.touch(mode=0o600, exist_ok=False)
        with draft.open("wb") as file:
            file.write(content.encode() if isinstance(content, str) else content)
            file.flush()
            os.fsync(file.fileno())
        if is_shared:
            draft.chmod(0o644)
        give_to_folder_owner(draft)


def update_private(path: Path, text: str) -> None:
    """Call `write_private`, unless the file is already just as that would leave it."""
    with suppress(OSError):
        found = path.lstat()
        is_private = found.st_mode == S_IFREG | 0o600 and found.st_uid == path.parent.stat().st_uid
        if is_private and path.read_bytes() == text.encode():
            return
    write_private(path, text)


def give_to_folder_owner(path: Path) -> None:
    """Keep what root makes, as under sudo, within reach of the services, which are not root."""
    if sys.platform != "win32" and os.geteuid() == 0:
        owner = path.parent.stat()
        with suppress(PermissionError):  # Some file systems have no owners.
            os.chown(path, owner.st_uid, owner.st_gid, follow_symlinks=False)
