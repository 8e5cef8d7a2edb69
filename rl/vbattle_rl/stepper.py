"""Steps many battles in one call, each to the next tick on which a controlled warrior decides."""

from collections.abc import Callable
from typing import Any

from vbattle_rl.bulletin import Bulletin
from vbattle_rl.match import Match
from vbattle_rl.observations.sheet import Sheet
from vbattle_runner.minds.player import Player
from vbattle_runner.play.exchange import Exchange
from vbattle_runner.play.schedule import Fortune, Schedule
from vbattle_schemas import codes
from vbattle_schemas.errors import InputError
from vbattle_world.dice import Dice


class Stepper:
    """Its episodes are the battles of a tournament's first series, taken in order."""

    def __init__(
        self,
        sheet: Sheet,
        bulletin: Bulletin,
        schedule: Schedule,
        fortune: Fortune,
        players: list[Player],
        controlled: frozenset[int],
        maps: int,
        build: Callable[[tuple[tuple[int, ...], int]], Match],
    ) -> None:
        """`build` makes a match for a lineup and a map, and `controlled` are factions' numbers."""
        self._sheet = sheet
        self._bulletin = bulletin
        self._schedule = schedule
        self._fortune = fortune
        self._exchange = Exchange(players)
        self._controlled = controlled
        self._maps = maps
        self._build = build
        self._count, self._width = bulletin.active.shape
        self.matches: list[Match] = [None] * self._count  # type: ignore[list-item]
        self.keep_every = 0
        self.keep: Callable[[Match], None] | None = None  # Takes each battle with its events.
        self.episodes = self.decisions = self._next = self._meetings = 0
        self._last_dice = codes.NOBODY
        self._idle: dict[Any, list[Match]] = {}
        self._unsettled: list[int] = []

    def restart(self, chosen: Any) -> None:
        """Start a new battle in each chosen place."""
        for index in range(self._count):
            if chosen[index]:
                self._start(index)
                self._advance(index)
        self._settle()

    def step(self, actions: Any) -> None:
        """Take an action for each row. A battle that was over gives way to a new one."""
        for row in range(self._count * self._width):
            if self._bulletin.is_active[row] and not 0 <= actions[row] < self._sheet.choices:
                raise InputError(
                    f"there is no action {actions[row]}: they go from 0 to "
                    f"{self._sheet.choices - 1}"
                )
        for index in range(self._count):
            if self.matches[index].battle.referee.over:
                self._start(index)
            else:
                self._answer(index, actions)
            self._advance(index)
        self._settle()

    def sample(self, actions: Any, dice: Dice) -> None:
        """Draw a legal action for each warrior that must decide."""
        for row in range(self._count * self._width):
            if self._bulletin.is_active[row]:
                actions[row] = self._sheet.draw(row, dice)

    def describe(self, out: Any, size: int) -> None:
        """Write the true state of each battle into zeros, `size` apart."""
        for index in range(self._count):
            match = self.matches[index]
            state = match.battle.state
            match.encoder.describe(
                out, index * size, match.bodies, state.ground, state.tick, match.side
            )

    def _start(self, index: int) -> None:
        match = self.matches[index]
        if match is not None:
            self._idle[match.variant].append(match)
        while self._controlled.isdisjoint(self._schedule.lineup(self._next)):
            self._next += 1
        number = self._next
        self._next += 1
        dice = self._schedule.dice_number(number)
        if dice != self._last_dice:  # The legs of a side-swapped meeting share a map.
            self._last_dice = dice
            self._meetings += 1
        variant = (self._schedule.lineup(number), (self._meetings - 1) % self._maps)
        idle = self._idle.setdefault(variant, [])
        match = idle.pop() if idle else self._build(variant)
        self.matches[index] = match
        kept = self.keep_every > 0 and self.episodes % self.keep_every == 0
        self.episodes += 1
        match.lane.start(number, self._fortune.dice(dice), kept)
        match.shown_at = codes.NOBODY
        self._bulletin.open(index)

    def _answer(self, index: int, actions: Any) -> None:
        match, bulletin = self.matches[index], self._bulletin
        for slot in range(self._width):
            row = index * self._width + slot
            bulletin.is_refused[row] = 0
            if not bulletin.is_active[row]:
                continue
            bulletin.is_active[row] = 0
            self.decisions += 1
            view = match.views[slot]
            intent = self._sheet.decode(view, row, actions[row])
            if intent is None:
                match.battle.refuse(view, codes.BAD_TARGET)
            if intent is None or match.battle.answer_for(view, intent):
                bulletin.is_refused[row] = 1

    def _advance(self, index: int) -> None:
        """Play on until there is something to report, or until wave minds must answer."""
        match = self.matches[index]
        battle = match.battle
        while battle.advance():
            match.lane.ask()
            wanted = False
            for place in range(battle.first_new, battle.asked.count):
                slot = match.rows[battle.asked.seats[place]]
                if slot != codes.NOBODY:
                    self._bulletin.is_active[index * self._width + slot] = 1
                    wanted = True
            if wanted:
                self._bulletin.write(index, match)
                return
            if self._exchange.has_minds:
                self._unsettled.append(index)
                return
        if match.shown_at == codes.NOBODY:
            raise InputError("a battle ended before any controlled warrior was asked to decide")
        self._bulletin.write(index, match)
        match.lane.finish()
        if match.lane.kept and self.keep is not None:
            self.keep(match)

    def _settle(self) -> None:
        while self._exchange.has_minds:
            self._exchange.send()
            self._exchange.collect()
            unsettled, self._unsettled = self._unsettled, []
            if not unsettled:
                return
            for index in unsettled:
                self._advance(index)
