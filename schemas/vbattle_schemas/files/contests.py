"""What a run says of itself when it is a contest's ladder or graded round. All of it is public.

Such a run has a faction for each entrant's login, and a series for each pairing. Its `seed` is 0:
each pairing has its own, which is stored with its replays once it is over.
"""

import hashlib
from typing import Literal

from pydantic import BaseModel


class Submission(BaseModel):
    """One entrant's folder, as it was graded."""

    name: str
    sha256: str | None = None
    """Of its files, unless they could not be read."""
    image: str | None = None
    """The id of the image that it named, which the hash does not cover."""
    skipped: bool = False
    """Why is in its log, which is for its owner alone."""


class Round(BaseModel):
    kind: Literal["ladder", "graded"]

    departures: dict[str, int] = {}
    """In a ladder, how many pairings each entrant has left unfinished."""
    owed: dict[str, list[str]] = {}
    """In a ladder, the opponents whom an entrant has left, and must meet before any other."""

    submissions: list[Submission] = []
    commitment: str | None = None
    """In a graded round, the SHA-256 of `secret`, known from the start."""
    secret: str | None = None
    """What every pairing's seed derives from, once a graded round is over."""


def commitment_to(secret: str) -> str:
    return hashlib.sha256(secret.encode()).hexdigest()
