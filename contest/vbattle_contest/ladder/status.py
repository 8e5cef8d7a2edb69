"""The writer of the ladder's status, from which the site says who is connected and plays next."""

from collections.abc import Collection, Mapping
from datetime import UTC, datetime, timedelta

from vbattle_contest.ladder.files import LadderFiles
from vbattle_schemas.records.ladder import EntrantStatus, Forecast, LadderStatus

_HEARTBEAT = timedelta(seconds=5)
_STALE = 6 * _HEARTBEAT


class StatusWriter:
    """A writer of the status at each change, and at each heartbeat to show that it is alive."""

    def __init__(self, files: LadderFiles, rest_seconds: float, played: Collection[str]) -> None:
        """`played` are the entrants with results, who must have connected once."""
        self._files, self._rest_seconds = files, rest_seconds
        before = files.status()
        self._last_seen: dict[str, datetime | None] = dict.fromkeys(played)
        if before:
            self._last_seen |= {name: each.last_seen for name, each in before.entrants.items()}
        self._written: tuple[object, datetime] = None, datetime.now(UTC)

    def write(
        self,
        forecasts: Mapping[str, Forecast],
        new_versions: Collection[str] = (),
        *,
        broker_is_up: bool = True,
        is_running: bool = True,
    ) -> None:
        """`forecasts` has each connected entrant."""
        now, state = datetime.now(UTC), (forecasts, set(new_versions), broker_is_up, is_running)
        self._last_seen |= dict.fromkeys(forecasts, now)
        if state == self._written[0] and abs(now - self._written[1]) < _HEARTBEAT:
            return
        self._written = state, now
        entrants = {
            name: EntrantStatus(
                forecast=forecasts.get(name), last_seen=seen, is_new_version=name in new_versions
            )
            for name, seen in self._last_seen.items()
        }
        self._files.write_status(
            LadderStatus(
                written=now,
                is_running=is_running,
                broker_is_up=broker_is_up,
                rest_seconds=self._rest_seconds,
                entrants=entrants,
            )
        )


def present_status(files: LadderFiles) -> LadderStatus | None:
    """Return the last status, with nobody connected if the ladder has since been killed."""
    status = files.status()
    if status and datetime.now(UTC) > status.written + _STALE:
        status.is_running = False
        for entrant in status.entrants.values():
            entrant.forecast = None
    return status
