"""All that a worker needs to play any part of a run, and the cutting of a run into parts."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from pydantic import JsonValue

from vbattle_arena.loading import Loaded
from vbattle_arena.rehearsal import Given, Rehearsal, StandIns
from vbattle_schemas.tournament import Tournament

if TYPE_CHECKING:
    from vbattle_arena.remotes import Remotes

_ALL_KEPT_UP_TO = 10_000
_SAMPLE = 400
"""By default, replays are kept of this many warriors' battles: all of them, or else a sample."""


class Share(NamedTuple):
    """The battles of one series from `first` up to `stop`."""

    series: int
    first: int
    stop: int


@dataclass(frozen=True)
class Plan:
    run: str
    loaded: Loaded
    seed: int
    rehearsal: Rehearsal
    given: Given
    memories: dict[str, dict[str, JsonValue]]
    """By owner, as the run found them. Every series starts from these."""
    strict: bool
    stand_ins: StandIns = field(default_factory=dict)
    remotes: "Remotes | None" = None

    @property
    def tournament(self) -> Tournament:
        return self.loaded.tournament

    @property
    def stretch(self) -> int:
        """The lanes are drained after each this many battles, so a run can be cut there."""
        return 1 if self.tournament.lanes == 1 else 64 * self.tournament.lanes

    @property
    def replays(self) -> int:
        total = self.tournament.series * self.tournament.battles
        wanted = self.tournament.replays
        if wanted is None and total * self.rehearsal.warriors > _ALL_KEPT_UP_TO:
            return max(2, _SAMPLE // self.rehearsal.warriors)
        return wanted if isinstance(wanted, int) else total

    def shares(self, jobs: int) -> list[Share]:
        """Parts that give the same battles whether they are played together or apart."""
        series, battles = self.tournament.series, self.tournament.battles
        parts = 1 if jobs == 1 or self.rehearsal.stateful else -(-4 * jobs // series)
        size = -(-battles // (parts * self.stretch)) * self.stretch
        return [
            Share(index, first, min(first + size, battles))
            for index in range(series)
            for first in range(0, battles, size)
        ]
