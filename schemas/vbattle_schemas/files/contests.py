"""The record that a run carries when it is a contest's ladder or graded round.

Such a run has a faction for each entrant's login, and a series for each pairing. Its `seed` is 0:
each pairing has its own, which is stored with its replays once it is over.
"""

import hashlib
from typing import Literal

from vbattle_schemas.fields import LazyModel


class Submission(LazyModel):
    """One entrant's folder, as it was graded."""

    name: str
    sha256: str | None = None
    """The hash of the submission's files, unless they could not be read."""
    image: str | None = None
    """The id of the image that the submission named, which the hash does not cover."""
    skipped: bool = False
    """Whether it did not play. The reason is in its log, which only its owner may read."""


class Round(LazyModel):
    """The state of a contest's ladder or graded round."""

    kind: Literal["ladder", "graded"]
    starts_private: bool = False
    """Whether it is private until the organiser publishes it. No round of 0.1.0 was."""

    changed: list[str] = []
    """The scenario's keys whose change started this ladder."""
    departures: dict[str, int] = {}
    """In a ladder, how many pairings each entrant has left unfinished."""
    owed: dict[str, list[str]] = {}
    """In a ladder, the opponents whom an entrant has left, and must meet before any other."""

    submissions: list[Submission] = []
    commitment: str | None = None
    """In a graded round, the SHA-256 of `secret`, known from the start."""
    secret: str | None = None
    """The source of every pairing's seed, published once a graded round is over."""


def commitment_to(secret: str) -> str:
    """The hash that is published before a graded round, to prove its secret afterwards."""
    return hashlib.sha256(secret.encode()).hexdigest()
