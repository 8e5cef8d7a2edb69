# build: face
"""Feedback: the events that one mind is told of, without what it may not know."""

from collections import deque
from typing import Any

from vbattle_core.language import Face
from vbattle_engine.battle import Battle
from vbattle_schemas import codes, columns
from vbattle_schemas.events import describe
from vbattle_schemas.files.warrior import Warrior
from vbattle_world.views.base_view import BaseView
from vbattle_world.views.bout import Bout
from vbattle_world.views.knowledge import Knowledge

Told = tuple[BaseView, dict[str, Any]]
"""An event, with the view that it concerns."""

_SECRET = ("roll", "block_roll", "seen_by")
_OWN_SIDE_ONLY = ("goal_column", "goal_row")
# What an event would give away about an actor, or a target, that is out of sight.
_ABOUT_ACTOR = ("actor", "verb", "chance")
_ABOUT_TARGET = ("cell", "chance", "block_chance")


class FeedbackFilter(Face):
    """Reads the log of one battle for one bout."""

    _battle: Battle
    _knowledge: Knowledge
    _anyone: BaseView
    _own: dict[int, BaseView]
    _profiles: dict[int, Warrior]
    _hidden: set[int]
    _held: Any  # Each Told, after the tick until which a delay holds it.
    _hears_all: bool
    _side: int
    _team: int
    _delay: int
    _read: int

    def __init__(self, battle: Battle, bout: Bout, hears_all: bool) -> None:
        self._battle, self._knowledge, self._hears_all = battle, bout.record.knowledge, hears_all
        self._side, self._team = 1 << bout.side, bout.team
        self._own = {view.id: view for view in bout.every_view}
        self._anyone = bout.every_view[0]
        self._profiles, self._hidden, self._held = {}, set(), deque()
        self._delay = battle.record.rules.delay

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
                if perceived:
                    self._hidden.discard(actor)
                else:
                    self._hidden.add(actor)
            # A sight event also says what others see, and the view already has what this side does.
            if perceived and kind != codes.SIGHT:
                view = self._concerned(event)
                if view is not None or self._hears_all:
                    due = self._due(event) if self._delay else 0
                    told = self._censored(event, self._delay > 0 and due == 0)
                    if due:
                        self._held.append((due, view or self._anyone, told))
                    else:
                        self._release(news, self._cell(event, columns.TICK))
                        news.append((view or self._anyone, told))
        self._read = count
        self._release(news, self._battle.record.tick)
        return news

    def _release(self, news: list[Told], tick: int) -> None:
        while self._delay and self._held and self._held[0][0] <= tick:
            news.append(self._held.popleft()[1:])

    def _due(self, event: int) -> int:
        """Under a delay, the tick from which an event may be told: 0 if it is not of an enemy."""
        kind, actor = self._cell(event, columns.KIND), self._cell(event, columns.ACTOR)
        due, scenario = self._cell(event, columns.TICK) + self._delay, self._knowledge.scenario
        if kind == codes.DEFEAT:
            side = scenario.sides[self._cell(event, columns.DEFEAT_SIDE)]
            return 0 if side.team == self._team else due
        if kind in (codes.ATTACK, codes.ODDS):
            return due
        if not self._is_enemy(actor):
            slain = kind == codes.DEATH and self._cell(event, columns.TARGET) != codes.NOBODY
            return due if slain else 0
        if kind == codes.ENTER and not scenario.actors[actor].reserve:
            return 0
        # What is decided on a tick is not seen until the next, even with no delay.
        is_cut_short = self._cell(event, columns.COMPLETE_OUTCOME) == codes.INTERRUPTED
        cancels = self._cell(event, columns.VERB) == codes.RECOVERING and is_cut_short
        return due + (1 if cancels or kind in (codes.DECLARE, codes.ENTER) else 0)

    def _is_enemy(self, actor: int) -> bool:
        fighters = self._knowledge.fighters
        return 0 <= actor < len(fighters) and fighters[actor].team != self._team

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

    def _censored(self, event: int, early: bool) -> dict[str, Any]:
        """An event that is told `early`, ahead of the delay, must not say who is hidden now."""
        row = [self._cell(event, column) for column in range(codes.EVENT_WIDTH)]
        told = describe(row, self._profiles)
        actor, target = row[columns.ACTOR], row[columns.TARGET]
        withheld: tuple[str, ...] = _SECRET
        if actor in self._hidden:
            withheld += _ABOUT_ACTOR
        if target in self._hidden and not early:
            withheld += _ABOUT_TARGET if row[columns.KIND] == codes.ATTACK else ("target",)
        if (
            row[columns.KIND] == codes.DECLARE
            and self._knowledge.fighters[actor].team != self._team
        ):
            withheld += _OWN_SIDE_ONLY
        for key in withheld:
            told.pop(key, None)
        return told

    def _cell(self, event: int, column: int) -> int:
        return self._battle.record.extras.events[event * codes.EVENT_WIDTH + column]
