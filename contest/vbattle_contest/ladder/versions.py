"""The versions of the entrants' minds. Each start of a mind is a new version."""

from datetime import UTC, datetime

from vbattle_contest.ladder.files import LadderFiles
from vbattle_schemas.records.ladder import MindVersion


class VersionTracker:
    """The recorder of which instance of a mind played each of a ladder's pairings."""

    def __init__(self, files: LadderFiles, run: str) -> None:
        self._files, self._run = files, run
        self._latest: dict[str, str | None] = {}

    def is_new(self, login: str, instance: str) -> bool:
        """Whether this instance is not the one that played the entrant's last pairing."""
        if login not in self._latest:
            versions = self._files.versions(self._run, login)
            self._latest[login] = versions[-1].instance if versions else None
        return instance != self._latest[login]

    def played(self, login: str, instance: str, series: int, has_left: bool) -> None:
        """Record that this instance began a pairing, and whether it left."""
        is_new = self.is_new(login, instance)
        if is_new or has_left:
            versions = self._files.versions(self._run, login)
            if is_new or not versions:
                now = datetime.now(UTC)
                versions.append(MindVersion(instance=instance, started=now, first_series=series))
            versions[-1].departures += has_left
            self._files.write_versions(self._run, login, versions)
            self._latest[login] = instance
