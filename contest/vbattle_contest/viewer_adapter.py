"""A contest's folder, as its viewer sees it."""

import contextlib
import secrets
import threading
from pathlib import Path
from urllib.parse import urlsplit

from vbattle_contest.folder import SETTINGS_FILE, Contest
from vbattle_schemas.errors import InputError
from vbattle_schemas.interfaces import ResultsReader
from vbattle_schemas.reading import suggest
from vbattle_schemas.reading.messages import shown


class FolderContestInfo:
    def __init__(self, contest: Contest, source: ResultsReader) -> None:
        self.name, self.source = contest.settings.name, source
        self._contest = contest
        self._reading = threading.Lock()
        self._read: bytes | None = None

    @property
    def host_names(self) -> list[str]:
        """By which browsers reach the viewer."""
        contest = self._contest
        return [contest.settings.host, urlsplit(contest.viewer_url).hostname or ""]

    def holder_of(self, token: str) -> str | None:
        self._notice_changes()
        for entrant in self._contest.entrants:
            if secrets.compare_digest(token.encode(errors="replace"), entrant.token.encode()):
                return entrant.login
        return None

    def names(self) -> dict[str, str]:
        self._notice_changes()
        return {entrant.login: entrant.name for entrant in self._contest.settings.entrants}

    def faction_of(self, who: str) -> str:
        """By an entrant's name or login."""
        entrants = self._contest.settings.entrants
        known = {e.name: e.login for e in entrants} | {e.login: e.login for e in entrants}
        if who not in known:
            raise InputError(f"there is no entrant {shown(who)}.{suggest(who, known)}")
        return known[who]

    def log_of(self, run: str, faction: str) -> Path:
        return self._contest.folder / "logs" / run / f"{faction}.log"

    def _notice_changes(self) -> None:
        """Comparing the file's bytes is much quicker than checking it again."""
        with self._reading:
            content = None
            with contextlib.suppress(OSError):
                content = (self._contest.folder / SETTINGS_FILE).read_bytes()
            if content is None or content != self._read:
                self._contest.refresh()
                self._read = content
