"""One battle in flight, and every call that it makes to a mind."""

import reprlib
from collections.abc import Callable
from functools import partial
from math import inf
from operator import attrgetter
from time import perf_counter
from typing import cast

from vbattle_engine.battle import Battle
from vbattle_engine.perception.listener import Listener
from vbattle_runner.minds.player import Player, describe_error
from vbattle_schemas import codes
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.events import REFUSALS
from vbattle_schemas.records.results import Note
from vbattle_world.dice import mix
from vbattle_world.mind import Event, Failure
from vbattle_world.views.outlook import Bout, Outlook
from vbattle_world.views.unit_view import UnitView
from vbattle_world.views.view import View


def _describe_refusal(outlook: Outlook, answer: object, refusal: int) -> str:
    who = outlook.me.name if isinstance(outlook, View) else "a unit"
    if isinstance(outlook, View) and answer is outlook.intent:
        answer = outlook.order_of(answer)
    legal = f" (legal: {', '.join(outlook.verbs)})" if isinstance(outlook, View) else ""
    printer = reprlib.Repr()
    printer.maxother = printer.maxstring = 120
    try:
        shown = printer.repr(answer)
    except Exception:  # Such as for a number with more digits than Python will print.
        shown = f"a value of type {type(answer).__name__}"
    return f"{shown} was refused for {who}: {REFUSALS[refusal]}{legal}"


class Lane:
    """A Battle and its players. It is used again whenever the same lineup comes round."""

    def __init__(self, battle: Battle, players: list[Player], lineup: tuple[int, ...]) -> None:
        self.battle = battle
        self.lineup = lineup
        self._players = tuple(players)  # One for each bout.
        self._listening = any([player.listens for player in players])
        self._listeners: list[Listener | None] = [None] * len(players)
        self.number = self.faults = 0
        self.kept = self._fresh = False
        self.is_waiting = False  # Its last requests included one for a wave mind.
        self.deadline = inf  # When `stop.seconds` halts it.

    def start(self, number: int, dice: int, kept: bool) -> None:
        battle = self.battle
        self.number = number
        self.kept = kept
        self.faults = 0
        self._fresh = True
        battle.start(dice, kept or self._listening)
        for bout in battle.bouts:
            player = self._players[bout.index]
            bout.open(number, mix(player.seed, number) >> 11, kept)  # JSON holds 53 bits exactly.
            if player.listens:
                self._listeners[bout.index] = Listener(battle.log, bout, player.mind.hears_all)

    def begin(self) -> None:
        """Tell the minds, once the battle has made its first advance."""
        self._fresh = False
        for bout in self.battle.bouts:
            player = self._players[bout.index]
            try:
                player.mind.begin(bout)
            except Exception as error:
                self.blame_error(player, bout, error)

    def ask(self) -> None:
        """Put the battle's new requests to their minds."""
        if self._fresh:
            self.begin()
        self.is_waiting = False
        for index in range(self.battle.first_new, self.battle.asked.count):
            actor = self.battle.asked.seats[index]
            if actor < self.battle.state.seats:
                view = self.battle.views[actor]
                player = self._players[view.bout.index]
                if player.wave is None and not player.listens and view.bout.notes is None:
                    self._decide(player, view)  # The usual case, with nothing in its way.
                    continue
            self._put(self.battle.outlooks[actor])

    def brief(self, outlook: Outlook) -> Player:
        """Tell the mind of a request what has happened since it last heard, and return it."""
        player = self._players[outlook.bout.index]
        if player.listens:
            self._tell(player, outlook.bout)
        return player

    def take(self, player: Player, outlook: Outlook, answer: object) -> int:
        """Hand the battle an answer. Returns why the battle refuses it, or 0."""
        if player.wave is not None and isinstance(answer, Failure):
            self.battle.refuse(outlook, answer.refusal)
            self._blame(player, outlook.bout, answer.refusal, partial(str, answer.message))
            if answer.forfeit:
                self.battle.forfeit(outlook.bout.cause.side)
            return 0
        refusal = self.battle.answer(outlook, answer)
        if refusal:
            self._blame_refusal(player, outlook, answer, refusal)
        return refusal

    def finish(self) -> None:
        if self._fresh:
            self.begin()
        for bout in self.battle.bouts:
            player = self._players[bout.index]
            if player.listens:
                self._tell(player, bout)
            try:
                player.mind.end(bout)
            except Exception as error:
                self.blame_error(player, bout, error)

    def blame_error(self, player: Player, bout: Bout, error: Exception) -> None:
        if isinstance(error, VBattleError):  # Ours, such as parameters that do not fit.
            raise type(error)(f"the mind of {player.faction}: {error}") from error
        self._blame(player, bout, codes.MIND_RAISED, partial(describe_error, error))

    def notes(self) -> list[Note]:
        notes = [note for bout in self.battle.bouts for note in bout.notes or []]
        return sorted(notes, key=attrgetter("tick", "actor"))

    def _put(self, outlook: Outlook) -> None:
        player = self.brief(outlook)
        if player.wave is not None:
            player.wave.ask(outlook)
            player.waiting.append((self, outlook))
            self.is_waiting = True
        elif player.timed and outlook.bout.notes is not None:
            self._ask_and_time(player, outlook)
        else:
            self._ask(player, outlook)

    def _ask(self, player: Player, outlook: Outlook) -> None:
        if isinstance(outlook, View):
            self._decide(player, outlook)
            return
        try:
            answer = player.mind.command(cast(UnitView, outlook))
        except Exception as error:
            self._miss(player, outlook, error)
        else:
            self.take(player, outlook, answer)

    def _decide(self, player: Player, view: View) -> None:
        try:
            answer = player.mind.decide(view)
        except Exception as error:
            self._miss(player, view, error)
        else:
            refusal = self.battle.answer_for(view, answer)
            if refusal:
                self._blame_refusal(player, view, answer, refusal)

    def _miss(self, player: Player, outlook: Outlook, error: Exception) -> None:
        self.battle.refuse(outlook, codes.MIND_RAISED)
        self.blame_error(player, outlook.bout, error)

    def _blame_refusal(self, player: Player, outlook: Outlook, answer: object, why: int) -> None:
        self._blame(player, outlook.bout, why, partial(_describe_refusal, outlook, answer, why))

    def _ask_and_time(self, player: Player, outlook: Outlook) -> None:
        notes = outlook.bout.notes
        assert notes is not None
        noted = len(notes)
        started = perf_counter()
        self._ask(player, outlook)
        seconds = round(perf_counter() - started, 7)
        if len(notes) == noted:
            outlook.note()
        notes[len(notes) - 1].seconds = seconds

    def _tell(self, player: Player, bout: Bout) -> None:
        listener = self._listeners[bout.index]
        assert listener is not None
        for outlook, event in listener.news():
            try:
                player.mind.feedback(outlook, Event(**event))
            except Exception as error:
                self.blame_error(player, bout, error)

    def _blame(self, player: Player, bout: Bout, refusal: int, describe: Callable[[], str]) -> None:
        self.faults += 1
        player.blame(bout, refusal, describe)
