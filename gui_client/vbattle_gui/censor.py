"""Cuts a battle's events down to what one side knows, before they leave the server."""

from collections.abc import Iterator, Sequence

from vbattle_schemas import codes
from vbattle_schemas.battle import Setup
from vbattle_schemas.events import COLUMNS, KINDS
from vbattle_schemas.records.results import Note

Event = dict[str, int]
"""By the names of its columns and values, in their order."""

_NOWHERE = {"column": codes.NOWHERE, "row": codes.NOWHERE}
_NO_GOAL = {"goal_column": codes.NOWHERE, "goal_row": codes.NOWHERE}
_NO_ROLL = -1
_ASSIGNED = {
    codes.ARRIVE: ("column", "row"),
    codes.DAMAGE: ("hp", "ep"),
    codes.HEAL: ("hp",),
    codes.COMPLETE: ("ep", "states"),
    codes.CANCEL: ("ep",),
}


class Censor:
    """It withholds what a mind is never told. A warrior who comes into sight enters anew."""

    def __init__(self, setup: Setup, side: int) -> None:
        self.side = side
        self._setup = setup
        self._sides = [each.side for each in setup.seats] + [each.side for each in setup.units]
        self._bit = 1 << side
        self._entries: dict[int, Event] = {}  # Kept up to date, as the warrior would enter now.
        self._doing: dict[int, Event] = {}
        self._hidden: set[int] = set()

    def setup(self) -> Setup:
        seats = [
            seat if self._is_friend(actor) else seat.model_copy(update={"at": None})
            for actor, seat in enumerate(self._setup.seats)
        ]
        return self._setup.model_copy(update={"seats": seats, "changes": []})

    def notes(self, notes: Sequence[Note]) -> list[Note]:
        return [note for note in notes if self._sides[note.actor] == self.side]

    def events(self, integers: Sequence[int]) -> list[int]:
        kept: list[int] = []
        for start in range(0, len(integers), codes.EVENT_WIDTH):
            row = integers[start : start + codes.EVENT_WIDTH]
            event = dict(zip((*COLUMNS, *KINDS[row[1]][1]), row, strict=False))
            self._track(event)
            for known in self._perceive(event):
                kept += self._redact(known).values()
                kept += [0] * (codes.EVENT_WIDTH - len(known))
        return kept

    def _is_friend(self, actor: int) -> bool:
        sides = self._setup.sides
        return sides[self._sides[actor]].team == sides[self.side].team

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
        kind, actor, is_seen = event["kind"], event["actor"], event["seen_by"] & self._bit
        was_hidden = actor in self._hidden
        if kind in (codes.ENTER, codes.SIGHT):
            (self._hidden.discard if is_seen else self._hidden.add)(actor)
        if kind != codes.SIGHT:
            if is_seen and not (kind == codes.ODDS and {actor, event["target"]} & self._hidden):
                yield event
        elif is_seen and was_hidden:
            for state in filter(None, (self._entries[actor], self._doing.get(actor))):
                yield state | {"tick": event["tick"], "seen_by": self._bit}
        elif not is_seen and not was_hidden:
            yield event

    def _redact(self, event: Event) -> Event:
        kind, actor, target = event["kind"], event["actor"], event["target"]
        told = event | {"seen_by": event["seen_by"] & self._bit}
        if kind == codes.ATTACK:
            told |= {"roll": _NO_ROLL, "block_roll": _NO_ROLL}
            if {actor, target} & self._hidden:
                told |= {"chance": _NO_ROLL, "block_chance": _NO_ROLL}
        if kind == codes.DECLARE and not self._is_friend(actor):
            told |= _NO_GOAL
        if actor in self._hidden and kind != codes.SIGHT:
            told |= {"actor": codes.NOBODY, "verb": codes.FREE}
        if target in self._hidden:
            told |= _NOWHERE if kind == codes.ATTACK else {"target": codes.NOBODY}
        return told
