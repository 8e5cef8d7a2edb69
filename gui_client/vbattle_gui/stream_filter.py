"""What one page may be shown of a run's stream, and when."""

import json

from vbattle_gui.api_models import SideSnapshot, keep_order
from vbattle_gui.fog_filter import FogFilter
from vbattle_schemas import codes
from vbattle_schemas.messages import live


class StreamFilter:
    """A trusted page sees all at once, or only its own side where a person plays.

    Any other sees each battle when it is over.
    """

    def __init__(self, *, trusted: bool, side: int | None) -> None:
        self._trusted = trusted
        self._wanted_side = side
        self._censor: FogFilter | None = None
        self._held: list[str] = []

    def show(self, report: live.Status | live.Snapshot | live.Events) -> list[str]:
        """The texts to send now."""
        if isinstance(report, live.Status):
            return [report.model_dump_json()]
        if self._trusted:
            return [_text(self._censored(report))]
        report.prompt = None
        if isinstance(report, live.Snapshot):
            self._held = [_text(SideSnapshot(**dict(report), side=None))]
        elif report.events:
            self._held.append(_text(report))
        if codes.END not in report.events[1 :: codes.EVENT_WIDTH]:
            return []
        held, self._held = self._held, []
        return held

    def _censored(self, report: live.Snapshot | live.Events) -> live.Streamed:
        if isinstance(report, live.Snapshot):
            humans = report.humans
            side = self._wanted_side if self._wanted_side in humans else next(iter(humans), None)
            self._censor = None if side is None else FogFilter(report.setup, side)
            report = SideSnapshot(**dict(report), side=side)
            report.setup = self._censor.setup() if self._censor else report.setup
        if censor := self._censor:
            report.events = censor.events(report.events, report.tick)
            report.notes = censor.notes(report.notes)
            if report.prompt and report.prompt.side != censor.side:
                report.prompt = None
        return report


def _text(report: live.Streamed) -> str:
    if not isinstance(report, live.Snapshot):
        return report.model_dump_json()
    document = report.model_dump(mode="json")
    keep_order(document["setup"])
    return json.dumps(document, separators=(",", ":"))
