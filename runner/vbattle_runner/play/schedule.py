"""Who meets whom in each battle of a series, on which dice, and whether its events are kept."""

from itertools import combinations

from vbattle_schemas.files.tournament import Tournament
from vbattle_world.dice import Dice, derive_seed, mix

Lineup = tuple[int, ...]
"""The faction on each side, by its place in the tournament file."""


class Fortune:
    """The dice of one series. Knowing one battle's tells nothing of another's."""

    def __init__(self, seed: int, series: int) -> None:
        self._left = derive_seed("dice", seed, series, 0)
        self._right = derive_seed("dice", seed, series, 1)

    def dice(self, number: int) -> int:
        return mix(self._left, number) ^ mix(self._right, number)


class Schedule:
    """Each answer depends only on the battle's number, so any part can be played by itself."""

    def __init__(self, tournament: Tournament, seed: int, series: int, replays: int) -> None:
        self._factions = len(tournament.factions)
        self._sides = tournament.sides_per_battle
        self._legs = self._sides if tournament.swap_sides else 1
        self._rounds = tournament.rounds
        self._random = tournament.pairing == "random"
        everyone = range(self._factions)
        self._meetings = [] if self._random else list(combinations(everyone, self._sides))
        self._draws = Dice()
        self._draw_seed = derive_seed("pairing", seed, series)
        self._before = series * tournament.battles
        total = tournament.series * tournament.battles
        self._spacing = (
            (total - 1) / (min(replays, total) - 1) if min(replays, total) > 1 else 2.0 * total
        )
        self._keeps_any = replays > 0

    def dice_number(self, number: int) -> int:
        """The legs of a side-swapped meeting share one, round for round."""
        return number // (self._rounds * self._legs) * self._rounds + number % self._rounds

    def lineup(self, number: int) -> Lineup:
        match = number // self._rounds
        meeting, leg = match // self._legs, match % self._legs
        lineup = (
            self._draw(meeting) if self._random else self._meetings[meeting % len(self._meetings)]
        )
        return lineup[leg:] + lineup[:leg] if leg else lineup

    def keeps(self, number: int) -> bool:
        """Replays are spread evenly over the run, from its first battle to its last."""
        overall = self._before + number
        nearest = int(overall / self._spacing + 0.5)
        return self._keeps_any and int(nearest * self._spacing + 0.5) == overall

    def _draw(self, meeting: int) -> Lineup:
        self._draws.reseed(mix(self._draw_seed, meeting))
        drawn: list[int] = []
        while len(drawn) < self._sides:
            faction = self._draws.below(self._factions)
            if faction not in drawn:
                drawn.append(faction)
        return tuple(drawn)
