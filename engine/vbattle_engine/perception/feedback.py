# build: face
"""Feedback: the events that one mind is told of, without what it may not know."""

from typing import Any

from vbattle_core.language import Face
from vbattle_engine.battle import Battle
from vbattle_schemas import codes, columns
from vbattle_schemas.events import describe
from vbattle_schemas.files.warrior import Warrior
from vbattle_world.redaction import EventRedaction
from vbattle_world.views.base_view import BaseView
from vbattle_world.views.bout import Bout
from vbattle_world.views.knowledge import Knowledge

Told = tuple[BaseView, dict[str, Any]]
"""An event, with the view that it concerns."""


class FeedbackFilter(Face):
    """Reads the log of one battle for one bout."""

    _battle: Battle
    _knowledge: Knowledge
    _anyone: BaseView
    _own: dict[int, BaseView]
    _profiles: dict[int, Warrior]
    _secrets: EventRedaction
    _hears_all: bool
    _side: int
    _read: int

    def __init__(self, battle: Battle, bout: Bout, hears_all: bool) -> None:
        self._battle, self._knowledge, self._hears_all = battle, bout.record.knowledge, hears_all
        self._side, self._secrets = 1 << bout.side, EventRedaction(battle.setup, bout.side)
        self._own = {view.id: view for view in bout.every_view}
        self._anyone = bout.every_view[0]
        self._profiles = {}

    def news(self) -> list[Told]:
        """What has happened since the last call, each with the view that it concerns."""
        count = self._battle.event_count
        news: list[Told] = []
        for event in range(self._read, count):
            kind, actor = self._cell(event, columns.KIND), self._cell(event, columns.ACTOR)
            perceived = self._cell(event, columns.SEEN_BY) & self._side
            if kind == codes.ENTER:
                profile = self._cell(event, columns.ENTER_PROFILE)
                self._profiles[actor] = self._battle.setup.profiles[profile]
            if kind in (codes.ENTER, codes.SIGHT):
                self._secrets.note_sight(actor, perceived != 0)
            # A sight event also says what others see, and the view already has what this side does.
            if perceived and kind != codes.SIGHT:
                view = self._concerned(event)
                if view is not None or self._hears_all:
                    row = [self._cell(event, column) for column in range(codes.EVENT_WIDTH)]
                    self._secrets.tell(row, (view or self._anyone, self._censored(row)), news)
        self._read = count
        self._secrets.release(self._battle.record.tick, news)
        return news

    def _concerned(self, event: int) -> BaseView | None:
        """The view of the warrior that made, suffered or lost this action, if it is this mind's."""
        kind, actor = self._cell(event, columns.KIND), self._cell(event, columns.ACTOR)
        if kind in (codes.ATTACK, codes.HEAL, codes.BOOST):
            return self._own.get(actor) or self._own.get(self._cell(event, columns.TARGET))
        if kind == codes.COMPLETE and actor in self._own:
            # An attack has already been told, with its outcome.
            verb = self._cell(event, columns.VERB)
            actions = self._knowledge.fighters[actor].stats.actions
            return self._own[actor] if verb >= 0 and actions[verb].kind != codes.OFFENSIVE else None
        if kind in (codes.CANCEL, codes.HAZARD, codes.DEATH, codes.REFUSE):
            return self._own.get(actor)
        return None

    def _censored(self, row: list[int]) -> dict[str, Any]:
        told = describe(row, self._profiles)
        del told["seen_by"]
        for field in self._secrets.withheld(row):
            told.pop(field, None)
        return told

    def _cell(self, event: int, column: int) -> int:
        return self._battle.record.extras.events[event * codes.EVENT_WIDTH + column]
