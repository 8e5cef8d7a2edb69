"""The filter that decides what one page is sent of a run's live stream, and when."""

from vbattle_gui.api_models import SideSnapshot, battle_json
from vbattle_gui.fog_filter import FogFilter
from vbattle_schemas import codes
from vbattle_schemas.messages import live


class StreamFilter:
    """The filter of one page's live reports.

    A trusted page is sent everything at once or, where a person plays, only what that side knows.
    Any other page is sent each battle when it is over.

    A page plays one `faction` throughout. By default that is the one on `side` in its first battle,
    or else the run's first that a person plays.
    """

    def __init__(self, *, trusted: bool, faction: str | None, side: int | None) -> None:
        self._trusted = trusted
        self._faction = faction
        self._first_side = side
        self._fog: FogFilter | None = None
        self._held: list[str] = []

    def texts_for(self, report: live.Status | live.Snapshot | live.Events) -> list[str]:
        """Take the next report, which may be modified, and return the JSON texts to send now."""
        if isinstance(report, live.Status):
            return [report.model_dump_json()]
        if self._trusted:
            return [_to_json(self._filter_fog(report))]
        report.prompt = None
        if isinstance(report, live.Snapshot):
            self._held = [_to_json(SideSnapshot(**dict(report), side=None))]
        elif report.events:
            self._held.append(_to_json(report))
        if codes.END not in report.events[1 :: codes.EVENT_WIDTH]:
            return []
        held, self._held = self._held, []
        return held

    def _filter_fog(self, report: live.Snapshot | live.Events) -> live.Streamed:
        if isinstance(report, live.Snapshot):
            side = self._own_side(report)
            self._fog = None if side is None else FogFilter(report.setup, side)
            report = SideSnapshot(**dict(report), side=side)
            report.setup = self._fog.setup() if self._fog else report.setup
        if fog := self._fog:
            report.events = fog.events(report.events, report.tick)
            report.notes = fog.notes(report.notes)
        if report.prompt and not (fog and report.prompt.side == fog.side):
            report.prompt = None
        return report

    def _own_side(self, snapshot: live.Snapshot) -> int | None:
        """The side that the page's faction has in this battle, if a person plays it."""
        played = {snapshot.setup.sides[side].faction: side for side in snapshot.humans}
        if self._faction is None:
            on_side = [faction for faction, side in played.items() if side == self._first_side]
            listed = [*on_side, *(snapshot.context.factions if snapshot.context else played)]
            self._faction = next((faction for faction in listed if faction in played), None)
        return played.get(self._faction or "")


def _to_json(report: live.Streamed) -> str:
    if isinstance(report, live.Snapshot):
        return battle_json(report.model_dump(mode="json"))
    return report.model_dump_json()
