"""The ladder's matchmaking: who meets whom next. It has no clock or broker of its own."""

from collections import Counter
from collections.abc import Collection, Iterable
from itertools import combinations
from math import inf
from typing import NamedTuple

from vbattle_contest.baselines import is_baseline
from vbattle_schemas.files.contests import Round
from vbattle_schemas.records.ladder import Wait
from vbattle_schemas.records.results import Outcome

Pair = tuple[str, str]
"""Two factions, in alphabetical order."""

_FIRST_WAIT_SECONDS, _LONGEST_WAIT_SECONDS = 5, 600
_NEW_VERSION_SECONDS = 15
"""The longest that a new version waits, from its entrant's last meeting or failure."""


class NextPairing(NamedTuple):
    """An idle entrant's likeliest next pairing, and the time before which it cannot start."""

    wait: Wait
    opponent: str | None = None
    at: float = -inf


class Matchmaker:
    """The chooser of a ladder's next pairings.

    A pairing that is owed comes first, then a new version's first, and then the pair that has gone
    longest without meeting. A baseline plays any number at once. Each `now` is in seconds, by any
    monotonic clock.
    """

    def __init__(self, round: Round, history: Iterable[Outcome], rest_seconds: float) -> None:
        """It updates the round's `departures` and `owed`. A pair rests between its meetings."""
        self._round, self._rest_seconds = round, rest_seconds
        pairs = {outcome.series: _pair(outcome.lineup) for outcome in history}
        self._last_series = {pairs[series]: series for series in sorted(pairs)}
        self._met_at: dict[Pair, float] = {}
        self._played: Counter[str] = Counter()
        self._failures: Counter[str] = Counter()
        self._failed_at: dict[str, float] = {}
        self._eligible_at: dict[str, float] = {}
        self._renewed_at: dict[str, float] = {}
        self.new_versions: set[str] = set()
        """The entrants whose minds have restarted, and not played since."""

    def match(self, connected: Collection[str], busy: Collection[str], now: float) -> list[Pair]:
        """Return the pairs to start now. `connected` includes the `busy`, and the baselines."""
        eligible = {name for name in connected if self._eligible_at.get(name, -inf) <= now}
        debtors = self._debtors(eligible)
        free = {name for name in eligible if name not in busy or is_baseline(name)}
        due = [
            pair
            for pair in combinations(sorted(free), 2)
            if self._due_at(pair, debtors) <= now
            and not (_are_baselines(pair) and any(name in busy for name in pair))
        ]
        chosen = []
        for pair in sorted(due, key=self._priority):
            if free.issuperset(pair):
                free.difference_update(name for name in pair if not is_baseline(name))
                chosen.append(pair)
        return chosen

    def forecast(
        self, connected: Collection[str], busy: Collection[str], now: float
    ) -> dict[str, NextPairing]:
        """Return what each idle entrant waits for, if nobody comes or goes."""
        debtors = self._debtors(set(connected))
        idle = (name for name in connected if name not in busy and not is_baseline(name))
        return {name: self._next_pairing(name, connected, busy, debtors, now) for name in idle}

    def renewed(self, name: str, now: float) -> None:
        """Record a new version of a mind, which shortens its rests and any wait after a failure."""
        self.new_versions.add(name)
        self._renewed_at[name] = now
        if name in self._eligible_at:
            soonest = self._failed_at[name] + _NEW_VERSION_SECONDS
            self._eligible_at[name] = min(self._eligible_at[name], soonest)

    def met(self, names: Iterable[str], series: int, now: float) -> None:
        """Record that a pair played a whole pairing, which settles any debt between the two."""
        pair = _pair(names)
        self._last_series[pair] = series
        self._met_at[pair] = now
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
        self._failed_at[name], self._eligible_at[name] = now, now + wait
        self._failures[name] += 1

    def _debtors(self, present: set[str]) -> set[str]:
        return {name for name in present if present.intersection(self._round.owed.get(name, ()))}

    def _is_owed(self, pair: Pair) -> bool:
        owed = self._round.owed
        return pair[1] in owed.get(pair[0], ()) or pair[0] in owed.get(pair[1], ())

    def _due_at(self, pair: Pair, debtors: set[str]) -> float:
        """Return when a pair may meet, if both are free then."""
        if self._is_owed(pair):
            return -inf
        if not debtors.isdisjoint(pair) or (_are_baselines(pair) and pair in self._last_series):
            return inf
        if (met_at := self._met_at.get(pair)) is None:
            return -inf
        is_renewed = any(self._renewed_at.get(name, -inf) >= met_at for name in pair)
        rest = self._rest_seconds
        return met_at + (min(rest, _NEW_VERSION_SECONDS) if is_renewed and rest < inf else rest)

    def _next_pairing(
        self,
        name: str,
        connected: Collection[str],
        busy: Collection[str],
        debtors: set[str],
        now: float,
    ) -> NextPairing:
        own_turn = self._eligible_at.get(name, -inf)

        def start_with(other: str) -> float:
            due_at = self._due_at(_pair((name, other)), debtors)
            return max(now, own_turn, self._eligible_at.get(other, -inf), due_at)

        starts = {other: start_with(other) for other in connected if other != name}
        if (at := min(starts.values(), default=inf)) == inf:
            return NextPairing("alone")
        other = min(
            (other for other in starts if starts[other] == at),
            key=lambda other: (other in busy, self._priority(_pair((name, other))), other),
        )
        if at == now:
            return NextPairing("owed" if name in debtors else "opponent is busy", other)
        if at == own_turn:
            return NextPairing("held back", other, at)
        is_resting = at == self._due_at(_pair((name, other)), debtors)
        return NextPairing("resting" if is_resting else "opponent is busy", other, at)

    def _priority(self, pair: Pair) -> tuple[bool, bool, int, list[int]]:
        """Among equals, whoever has played least goes first, so a slow mind is never idle."""
        played = sorted(self._played[name] for name in pair)
        are_known = self.new_versions.isdisjoint(pair)
        return not self._is_owed(pair), are_known, self._last_series.get(pair, -1), played


def _are_baselines(pair: Pair) -> bool:
    return is_baseline(pair[0]) and is_baseline(pair[1])


def _pair(names: Iterable[str]) -> Pair:
    first, second = sorted(names)
    return first, second
