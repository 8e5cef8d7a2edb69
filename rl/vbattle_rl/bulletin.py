"""All that a step reports of each battle and each controlled warrior."""

import numpy as np

from vbattle_rl.match import Match
from vbattle_rl.observations.sheet import Sheet, flat
from vbattle_schemas import codes


class Bulletin:
    """Each array is written in place, and has a flat twin for compiled code."""

    def __init__(self, sheet: Sheet, battles: int, width: int, observe_busy: bool) -> None:
        self._sheet = sheet
        self._width = width
        self._observe_busy = observe_busy
        each = (battles, width)
        self.active, self.alive = np.zeros(each, bool), np.zeros(each, bool)
        self.refused, self.shown = np.zeros(each, bool), np.zeros(each, bool)
        self.rewards, self.elapsed = np.zeros(each, np.float32), np.zeros(each, np.int32)
        self.reward, self.outcome = np.zeros(battles, np.float64), np.zeros(battles, np.int8)
        self.terminated, self.truncated = np.zeros(battles, bool), np.zeros(battles, bool)
        self.ticks = np.zeros(battles, np.int32)

        self.is_active, self._alive = flat(self.active), flat(self.alive)
        self.is_refused, self._shown = flat(self.refused), flat(self.shown)
        self._rewards, self._elapsed = flat(self.rewards), flat(self.elapsed)
        self._reward, self._outcome = flat(self.reward), flat(self.outcome)
        self._terminated, self._truncated = flat(self.terminated), flat(self.truncated)
        self._ticks = flat(self.ticks)
        self._asked_at = flat(np.zeros(each, np.int32))

    def open(self, index: int) -> None:
        """A new battle starts in this place."""
        for row in range(index * self._width, (index + 1) * self._width):
            self._asked_at[row] = codes.NOBODY
            self.is_active[row] = self.is_refused[row] = 0

    def write(self, index: int, match: Match) -> None:
        """Report on a battle that is over, or whose `is_active` warriors must decide."""
        referee, tick = match.battle.referee, match.battle.state.tick
        over = referee.over
        total = 0.0
        entered = 0
        row = index * self._width - 1
        match.encoder.refresh()
        for view in match.views:
            row += 1
            if self._shown[row]:
                self._sheet.clear(row)
            self._shown[row] = self._alive[row] = self._elapsed[row] = 0
            self._rewards[row] = 0
            if view is None or not view.me.known:
                continue
            active, leads = self.is_active[row], view.me.side == match.side
            entered += 1 if leads else 0
            if active or over:
                self._rewards[row] = view.reward
                total += view.reward if leads else 0.0
                if self._asked_at[row] != codes.NOBODY:
                    self._elapsed[row] = tick - self._asked_at[row]
                self._asked_at[row] = tick
            if view.me.hp > 0:
                self._alive[row] = 1
                if active or over or self._observe_busy:
                    self._shown[row] = 1
                    match.encoder.observe(view, row, active)
        self._reward[index] = total / max(entered, 1)
        self._outcome[index] = (referee.winners >> match.side & 1) - (
            referee.losers >> match.side & 1
        )
        self._truncated[index] = 1 if over and referee.reason == codes.BY_TICKS else 0
        self._terminated[index] = 1 if over and referee.reason != codes.BY_TICKS else 0
        self._ticks[index] = tick - max(match.shown_at, 0)
        match.shown_at = tick
