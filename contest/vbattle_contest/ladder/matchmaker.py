"""The ladder's matchmaking: who meets whom next. It has no clock or broker of its own."""

from collections import Counter
from collections.abc import Collection, Iterable
from itertools import combinations
from math import inf

from vbattle_schemas.files.contests import Round
from vbattle_schemas.records.results import Outcome

Pair = tuple[str, str]
"""Two logins, in alphabetical order."""

_FIRST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 5, 600


class Matchmaker:
    """The chooser of a ladder's next pairings.

    A pairing that is owed comes first, then the pair that has gone longest without meeting. Each
    `now` is in seconds, by any monotonic clock.
    """

    def __init__(self, round: Round, history: Iterable[Outcome], rest_seconds: float) -> None:
        """It updates the round's `departures` and `owed`. A pair rests between its meetings."""
        self._round, self._rest_seconds = round, rest_seconds
        pairs = {outcome.series: _pair(outcome.lineup) for outcome in history}
        self._last_series = {pairs[series]: series for series in sorted(pairs)}
        self._rested_at: dict[Pair, float] = {}
        self._played: Counter[str] = Counter()
        self._failures: Counter[str] = Counter()
        self._eligible_at: dict[str, float] = {}

    def match(self, connected: Collection[str], busy: Collection[str], now: float) -> list[Pair]:
        """Return the pairs to start now. `connected` includes the `busy`."""
        eligible = {name for name in connected if self._eligible_at.get(name, -inf) <= now}
        debtors = {
            name for name in eligible if eligible.intersection(self._round.owed.get(name, ()))
        }
        free = eligible.difference(busy)
        due = [
            pair
            for pair in combinations(sorted(free), 2)
            if self._is_owed(pair)
            or (debtors.isdisjoint(pair) and self._rested_at.get(pair, -inf) <= now)
        ]
        chosen = []
        for pair in sorted(due, key=self._priority):
            if free.issuperset(pair):
                free.difference_update(pair)
                chosen.append(pair)
        return chosen

    def met(self, names: Iterable[str], series: int, now: float) -> None:
        """Record that a pair played a whole pairing, which settles any debt between the two."""
        pair = _pair(names)
        self._last_series[pair] = series
        self._rested_at[pair] = now + self._rest_seconds
        self._played.update(pair)
        owed = self._round.owed
        for name, other in (pair, pair[::-1]):
            del self._failures[name]
            if debts := [each for each in owed.pop(name, ()) if each != other]:
                owed[name] = debts

    def left(self, name: str, opponent: str, now: float) -> None:
        """Record that an entrant left with battles unfinished, and so owes a pairing."""
        departures, owed = self._round.departures, self._round.owed
        departures[name] = departures.get(name, 0) + 1
        owed[name] = sorted({*owed.get(name, ()), opponent})
        self.back_off(name, now)

    def back_off(self, name: str, now: float) -> None:
        """Keep an entrant from playing for a time, which doubles with each failure in a row."""
        wait = min(_FIRST_WAIT_SECONDS * 2 ** self._failures[name], _LONGEST_WAIT_SECONDS)
        self._eligible_at[name] = now + wait
        self._failures[name] += 1

    def _is_owed(self, pair: Pair) -> bool:
        owed = self._round.owed
        return pair[1] in owed.get(pair[0], ()) or pair[0] in owed.get(pair[1], ())

    def _priority(self, pair: Pair) -> tuple[bool, int, list[int]]:
        """Among equals, whoever has played least goes first, so a slow mind is never idle."""
        played = sorted(self._played[name] for name in pair)
        return not self._is_owed(pair), self._last_series.get(pair, -1), played


def _pair(names: Iterable[str]) -> Pair:
    first, second = sorted(names)
    return first, second
