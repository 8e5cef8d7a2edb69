"""Cuts a battle down to what one side knows, before it leaves the server for a person's page."""

from collections.abc import Iterator, Sequence

from vbattle_schemas import codes
from vbattle_schemas.battle_setup import Setup
from vbattle_schemas.events import COLUMNS, KINDS
from vbattle_schemas.records.results import Note
from vbattle_world.redaction import EventRedaction, known_setup

Event = dict[str, int]
"""By the names of its columns and values, in their order."""

_BLANKS = {
    "actor": {"actor": codes.NOBODY},
    "target": {"target": codes.NOBODY},
    "verb": {"verb": codes.FREE},
    "cell": {"column": codes.NOWHERE, "row": codes.NOWHERE},
    **{name: {name: codes.NOWHERE} for name in ("goal_column", "goal_row")},
    **{name: {name: -1} for name in ("chance", "roll", "block_chance", "block_roll")},
}
_ASSIGNED = {
    codes.ARRIVE: ("column", "row"),
    codes.DAMAGE: ("hp", "ep"),
    codes.HEAL: ("hp",),
    codes.COMPLETE: ("ep", "states"),
    codes.CANCEL: ("ep",),
}


class FogFilter:
    """A page has no view to read, so a warrior who comes into sight enters anew."""

    def __init__(self, setup: Setup, side: int) -> None:
        self.side = side
        self._setup = setup
        self._secrets = EventRedaction(setup, side)
        self._sides = [each.side for each in setup.seats] + [each.side for each in setup.units]
        self._bit = 1 << side
        self._entries: dict[int, Event] = {}  # Kept up to date, as the warrior would enter now.
        self._doing: dict[int, Event] = {}
        self._tick = 0

    def setup(self) -> Setup:
        known = Setup.model_validate(known_setup(self._setup, self.side))
        return known.model_copy(update={"map": self._setup.map})

    def notes(self, notes: Sequence[Note]) -> list[Note]:
        return [note for note in notes if self._sides[note.actor] == self.side]

    def events(self, integers: Sequence[int], tick: int = 0) -> list[int]:
        """What may be told once the battle has come to `tick`. Each has the tick of its telling."""
        kept: list[int] = []
        for start in range(0, len(integers), codes.EVENT_WIDTH):
            row = list(integers[start : start + codes.EVENT_WIDTH])
            event = dict(zip((*COLUMNS, *KINDS[row[1]][1]), row, strict=False))
            kept += self._released(event["tick"])
            self._track(event)
            told: list[Event] = []
            if event["kind"] == codes.END:  # Nothing is secret any more.
                self._secrets.release(codes.NEVER, told)
            for known in self._perceive(event):
                self._secrets.tell(row, self._redact(known), told)
            kept += self._rows(told)
        return kept + self._released(tick)

    def _released(self, tick: int) -> list[int]:
        """What a delay has held back until this tick."""
        rows: list[int] = []
        while self._secrets.delay and self._tick < tick:
            self._tick += 1
            told: list[Event] = []
            self._secrets.release(self._tick, told)
            rows += self._rows(told)
        return rows

    def _rows(self, events: list[Event]) -> list[int]:
        late = [event | {"tick": max(event["tick"], self._tick)} for event in events]
        return [number for event in late for number in _row(event)]

    def _track(self, event: Event) -> None:
        kind = event["kind"]
        actor = event["target" if kind == codes.HEAL else "actor"]
        if kind == codes.ENTER:
            self._entries[actor] = dict(event)
        elif kind in (codes.DECLARE, codes.STUN, codes.RECOVER):
            self._doing[actor] = event
        elif kind in (codes.COMPLETE, codes.CANCEL):
            self._doing.pop(actor, None)
        for name in _ASSIGNED.get(kind, ()):
            self._entries[actor][name] = event[name]

    def _perceive(self, event: Event) -> Iterator[Event]:
        kind, actor, is_seen = event["kind"], event["actor"], bool(event["seen_by"] & self._bit)
        hidden = self._secrets.hidden
        was_hidden = actor in hidden
        if kind in (codes.ENTER, codes.SIGHT):
            self._secrets.note_sight(actor, is_seen)
        if kind != codes.SIGHT:
            if is_seen and not (kind == codes.ODDS and {actor, event["target"]} & hidden):
                yield event
        elif is_seen and was_hidden:
            for state in filter(None, (self._entries[actor], self._doing.get(actor))):
                yield state | {"tick": event["tick"], "seen_by": self._bit}
        elif not is_seen and not was_hidden:
            yield event

    def _redact(self, event: Event) -> Event:
        told = event | {"seen_by": event["seen_by"] & self._bit}
        for field in self._secrets.withheld(_row(event)) if event["kind"] != codes.SIGHT else ():
            told |= {name: blank for name, blank in _BLANKS[field].items() if name in told}
        return told


def _row(event: Event) -> list[int]:
    return [*event.values(), *[0] * (codes.EVENT_WIDTH - len(event))]
