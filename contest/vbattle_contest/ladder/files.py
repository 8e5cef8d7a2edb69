"""The files in which the ladder tells the site what the database does not hold."""

import logging
import os
import shutil
from contextlib import suppress
from pathlib import Path

from pydantic import TypeAdapter, ValidationError

from vbattle_recorder.replay_files import SUFFIX, read_replay, write_replay
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.private_files import write_private
from vbattle_schemas.records.ladder import LadderStatus, MindVersion
from vbattle_schemas.records.results import Replay

log = logging.getLogger(__name__)

_VERSIONS = TypeAdapter(list[MindVersion])


class LadderFiles:
    """The folder ladder/ of a contest: status.json, and a folder for each ladder's run."""

    def __init__(self, contest_folder: Path) -> None:
        self._folder = contest_folder / "ladder"

    def status(self) -> LadderStatus | None:
        """Return the latest status, or None if there is none that can be read."""
        with suppress(OSError, ValidationError):
            return LadderStatus.model_validate_json((self._folder / "status.json").read_bytes())
        return None

    def write_status(self, status: LadderStatus) -> None:
        with suppress(VBattleError):  # Another follows in a moment.
            write_private(self._folder / "status.json", status.model_dump_json())

    def versions(self, run: str, login: str) -> list[MindVersion]:
        """Return the versions that an entrant has played in a ladder, the oldest first."""
        path = self._folder / run / f"{login}.json"
        try:
            return _VERSIONS.validate_json(path.read_bytes())
        except FileNotFoundError:
            return []
        except (OSError, ValidationError) as error:
            raise VBattleError(f"cannot read {path}. Restore it, or delete it.") from error

    def write_versions(self, run: str, login: str, versions: list[MindVersion]) -> None:
        write_private(self._folder / run / f"{login}.json", _VERSIONS.dump_json(versions))

    def void_replay(self, run: str, series: int, number: int) -> Replay | None:
        """Return a battle that does not count, if it was kept to show a fault."""
        is_kept = self.has_void_replay(run, series, number)
        return read_replay(self._replay_file(run, series, number)) if is_kept else None

    def has_void_replay(self, run: str, series: int, number: int) -> bool:
        return os.path.isfile(self._replay_file(run, series, number))  # noqa: PTH113 (Any length.)

    def write_void_replay(self, replay: Replay) -> None:
        try:
            write_replay(replay, self._replay_file(replay.run, replay.series, replay.number))
        except VBattleError as error:  # A mind's notes can make it too large.
            log.warning("%s", error)

    def delete(self, run: str) -> None:
        shutil.rmtree(self._folder / run, ignore_errors=True)

    def _replay_file(self, run: str, series: int, number: int) -> Path:
        return self._folder / run / f"{series}-{number}{SUFFIX}"
