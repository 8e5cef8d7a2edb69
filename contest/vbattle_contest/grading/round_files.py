"""A graded round's private folder: its frozen submissions, and all else that it resumes from."""

from contextlib import suppress
from pathlib import Path

from pydantic import BaseModel

from vbattle_schemas.files.army import Limits
from vbattle_schemas.private_files import write_private
from vbattle_schemas.reading import read_document


class RoundOptions(BaseModel):
    """The organiser's choices that bear on a round's results."""

    overrides: list[str] = []
    limits: Limits = Limits()
    images_only: bool = False


class Remarks(BaseModel):
    """What only the organiser learns of a submission."""

    source: str = ""
    """The files or the folder that it came from."""
    is_late: bool = False
    """Whether the learning platform marked it so."""
    forfeits: int = 0
    reason: str = ""
    """Why it was skipped, or first forfeited."""


class RoundState(BaseModel):
    """The contents of round.json."""

    secret: str
    options: RoundOptions
    remarks: dict[str, Remarks] = {}
    """By login."""
    unmatched: list[str] = []
    is_screened: bool = False


class RoundFiles:
    """The files of one graded round, in the contest's folder."""

    def __init__(self, contest_folder: Path, run: str) -> None:
        self.folder = contest_folder / "rounds" / run
        self.logs = contest_folder / "logs" / run
        self.grades = contest_folder / "grades" / f"{run}.csv"
        self._state, self._digests = self.folder / "round.json", self.folder / "digests.txt"

    def submission(self, login: str) -> Path:
        return self.folder / "submissions" / login

    def read_state(self) -> RoundState | None:
        """Return None for a round that has no files, as one of 0.1.0 has none."""
        return read_document(self._state).validate(RoundState) if self._state.exists() else None

    def write_state(self, state: RoundState) -> None:
        write_private(self._state, state.model_dump_json(indent=2) + "\n")

    def add_digest(self, pairing: int, digest: int) -> None:
        with self._digests.open("a", encoding="ascii") as file:
            file.write(f"\n{pairing} {digest}")

    def read_digests(self) -> dict[int, int]:
        """Return each pairing's digest. That of a pairing that was played again is the last."""
        digests = {}
        for line in self._digests.read_text(encoding="ascii").splitlines():
            with suppress(ValueError):  # A crash may have cut the line short.
                pairing, digest = map(int, line.split())
                digests[pairing] = digest
        return digests
