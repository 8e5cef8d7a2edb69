"""Feedback: the events that one mind is told of, without what it may not know."""

from collections import deque
from typing import Any

from vbattle_engine.log import Log
from vbattle_schemas import codes
from vbattle_schemas.events import describe
from vbattle_schemas.files.warrior import Warrior
from vbattle_world.views.outlook import Bout, Outlook

# Columns of an event. Its first value is a profile, a side or an outcome, by its kind.
_TICK, _KIND, _ACTOR, _TARGET, _VERB, _SEEN_BY, _FIRST_VALUE = 0, 1, 2, 3, 4, 7, 8

_SECRET = ("roll", "block_roll", "seen_by")
_OWN_SIDE_ONLY = ("goal_column", "goal_row")
# What an event would give away about an actor, or a target, that is out of sight.
_ABOUT_ACTOR = ("actor", "verb", "chance")
_ABOUT_TARGET = ("cell", "chance", "block_chance")


class Listener:
    """Reads the log of one battle for one bout."""

    def __init__(self, log: Log, bout: Bout, hears_all: bool) -> None:
        self._log = log
        self._hears_all = hears_all
        self._side = 1 << bout.cause.side
        self._knowledge = bout.knowledge
        self._team = bout.cause.team
        self._own = {outlook.id: outlook for outlook in bout.outlooks}
        self._anyone = bout.outlooks[0]
        self._profiles: dict[int, Warrior] = {}
        self._hidden: set[int] = set()
        self._read = 0
        self._delay = bout.knowledge.stage.setup.delay
        self._held: deque[tuple[int, Outlook, dict[str, Any]]] = deque()  # Each until its tick.

    def news(self) -> list[tuple[Outlook, dict[str, Any]]]:
        """What has happened since the last call, each with the view that it concerns."""
        log = self._log
        news: list[tuple[Outlook, dict[str, Any]]] = []
        for event in range(self._read, log.count):
            kind, actor = log.cell(event, _KIND), log.cell(event, _ACTOR)
            perceived = log.cell(event, _SEEN_BY) & self._side
            if kind == codes.ENTER:
                profile = log.cell(event, _FIRST_VALUE)
                self._profiles[actor] = self._knowledge.stage.setup.profiles[profile]
            if kind in (codes.ENTER, codes.SIGHT):
                if perceived:
                    self._hidden.discard(actor)
                else:
                    self._hidden.add(actor)
            # A sight event also says what others see, and the view already has what this side does.
            if perceived and kind != codes.SIGHT:
                outlook = self._concerned(event)
                if outlook is not None or self._hears_all:
                    due = self._due(event) if self._delay else 0
                    told = self._censored(event, self._delay > 0 and due == 0)
                    if due:
                        self._held.append((due, outlook or self._anyone, told))
                    else:
                        self._release(news, log.cell(event, _TICK))
                        news.append((outlook or self._anyone, told))
        self._read = log.count
        self._release(news, log.tick)
        return news

    def _release(self, news: list[tuple[Outlook, dict[str, Any]]], tick: int) -> None:
        while self._delay and self._held and self._held[0][0] <= tick:
            news.append(self._held.popleft()[1:])

    def _due(self, event: int) -> int:
        """Under a delay, the tick from which an event may be told: 0 if it is not of an enemy."""
        log = self._log
        kind, actor = log.cell(event, _KIND), log.cell(event, _ACTOR)
        value, due = log.cell(event, _FIRST_VALUE), log.cell(event, _TICK) + self._delay
        stage = self._knowledge.stage
        if kind == codes.DEFEAT:
            return 0 if stage.causes[value].team == self._team else due
        if kind in (codes.ATTACK, codes.ODDS):
            return due
        if not self._is_enemy(actor):
            slain = kind == codes.DEATH and log.cell(event, _TARGET) != codes.NOBODY
            return due if slain else 0
        if kind == codes.ENTER and not stage.setup.seats[actor].reserve:
            return 0
        # What is decided on a tick is not seen until the next, even with no delay.
        cancels = log.cell(event, _VERB) == codes.RECOVERING and value == codes.INTERRUPTED
        return due + (1 if cancels or kind in (codes.DECLARE, codes.ENTER) else 0)

    def _is_enemy(self, actor: int) -> bool:
        fighters = self._knowledge.fighters
        return 0 <= actor < len(fighters) and fighters[actor].team != self._team

    def _concerned(self, event: int) -> Outlook | None:
        """The view of the warrior that made, suffered or lost this action, if it is this mind's."""
        log = self._log
        kind, actor = log.cell(event, _KIND), log.cell(event, _ACTOR)
        if kind in (codes.ATTACK, codes.HEAL, codes.BOOST):
            return self._own.get(actor) or self._own.get(log.cell(event, _TARGET))
        if kind == codes.COMPLETE and actor in self._own:
            # An attack has already been told, with its outcome.
            verb = log.cell(event, _VERB)
            actions = self._knowledge.fighters[actor].profile.actions
            return self._own[actor] if verb >= 0 and actions[verb].kind != codes.OFFENSIVE else None
        if kind in (codes.CANCEL, codes.HAZARD, codes.DEATH, codes.REFUSE):
            return self._own.get(actor)
        return None

    def _censored(self, event: int, early: bool) -> dict[str, Any]:
        """An event that is told `early`, ahead of the delay, must not say who is hidden now."""
        row = [self._log.cell(event, column) for column in range(codes.EVENT_WIDTH)]
        told = describe(row, self._profiles)
        actor, target = row[_ACTOR], row[_TARGET]
        withheld: tuple[str, ...] = _SECRET
        if actor in self._hidden:
            withheld += _ABOUT_ACTOR
        if target in self._hidden and not early:
            withheld += _ABOUT_TARGET if row[_KIND] == codes.ATTACK else ("target",)
        if row[_KIND] == codes.DECLARE and self._knowledge.fighters[actor].team != self._team:
            withheld += _OWN_SIDE_ONLY
        for key in withheld:
            told.pop(key, None)
        return told
