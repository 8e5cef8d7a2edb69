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
    """The viewer's ContestInfo, from a contest's folder. It follows changes to the entrants."""

    def __init__(self, contest: Contest, source: ResultsReader) -> None:
        self.name, self.source = contest.settings.name, source
        self._contest = contest
        self._lock = threading.Lock()
        self._last_content: bytes | None = None

    @property
    def host_names(self) -> list[str]:
        """The host names by which browsers reach the viewer."""
        contest = self._contest
        return [contest.settings.host, urlsplit(contest.viewer_url).hostname or ""]

    def holder_of(self, token: str) -> str | None:
        """Return the login of the entrant who has this token, unless they are revoked."""
        self._refresh()
        for entrant in self._contest.entrants:
            if secrets.compare_digest(token.encode(errors="replace"), entrant.token.encode()):
                return entrant.login
        return None

    def names(self) -> dict[str, str]:
        """Return the name of every entrant, revoked or not, by login."""
        self._refresh()
        return {entrant.login: entrant.name for entrant in self._contest.settings.entrants}

    def faction_of(self, who: str) -> str:
        """Return the login of the entrant with this name or login, or raise InputError."""
        entrants = self._contest.settings.entrants
        known = {e.name: e.login for e in entrants} | {e.login: e.login for e in entrants}
        if who not in known:
            raise InputError(f"there is no entrant {shown(who)}.{suggest(who, known)}")
        return known[who]

    def log_of(self, run: str, faction: str) -> Path:
        return self._contest.folder / "logs" / run / f"{faction}.log"

    def _refresh(self) -> None:
        """Read the settings if their bytes have changed, which is quicker than validating them."""
        with self._lock:
            content = None
            with contextlib.suppress(OSError):
                content = (self._contest.folder / SETTINGS_FILE).read_bytes()
            if content is None or content != self._last_content:
                self._contest.refresh()
                self._last_content = content
