"""The end of a log, which may be of any size and still growing."""

import os
from pathlib import Path


def read_tail(path: Path, most_bytes: int) -> bytes:
    """The last `most_bytes` bytes of a file, or all of a shorter one."""
    with path.open("rb") as file:
        file.seek(max(file.seek(0, os.SEEK_END) - most_bytes, 0))
        return file.read(most_bytes)
