"""The plan of a run, from which a worker can play any part, and its division into shards."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from vbattle_runner.play.setup_cache import SetupCache
from vbattle_runner.tournament.loader import LoadedTournament
from vbattle_runner.tournament.validation import GivenMinds, MindFactories, RoleSummary
from vbattle_schemas.files.tournament import Tournament
from vbattle_schemas.records.results import Checkpoint, Memories, gaps

if TYPE_CHECKING:
    from vbattle_runner.minds.remote_minds import RemoteMinds

_ALL_KEPT_UP_TO = 10_000
_ALL_KEPT_ON_A_MAP = 2_000  # Battles there are several times as long.
_SAMPLE = 400
"""By default, replays are kept of this many warriors' battles: all of them, or else a sample."""
MOST_EVENTS = 4_000_000
"""A replay has fewer events than this, which take 256 MB."""
_LEAST_SHARE_OF_EVENTS = 20_000
_STANDBY_EVENTS = 1_000_000


class Shard(NamedTuple):
    """The battles of one series from `first` up to `stop`."""

    series: int
    first: int
    stop: int
    after: Checkpoint | None = None
    """The checkpoint that the shard resumes from, which stops at `first`."""
    is_split: bool = False
    """Whether other jobs have other parts of the series."""


@dataclass(frozen=True)
class RunPlan:
    """All that a Series needs to know of its run. Only one without `remotes` can be pickled."""

    run: str
    """The run's key."""
    loaded: LoadedTournament
    seed: int
    roles: RoleSummary
    given: GivenMinds = field(default_factory=dict)
    memories: Memories = field(default_factory=dict)
    """The memories that every series starts from, by name. Any other starts empty."""
    strict: bool = False
    """Whether to stop at the first fault."""
    mind_factories: MindFactories = field(default_factory=dict)
    remotes: "RemoteMinds | None" = None
    save_seconds: float = math.inf
    """The least time between two saves of a series' minds."""
    may_fail: frozenset[str] = frozenset()
    """The factions that play on even if their minds fail at every decision."""
    is_stored: bool = True
    """If not, only a tournament that sets `replays` keeps any."""
    setups: SetupCache = field(default_factory=SetupCache)

    @property
    def tournament(self) -> Tournament:
        return self.loaded.tournament

    @property
    def checkpoint_interval(self) -> int:
        """The number of battles after which the lanes are drained, so that a run can be cut."""
        return 1 if self.tournament.lanes == 1 else 64 * self.tournament.lanes

    @property
    def replays(self) -> int:
        """How many of the run's battles are kept as replays."""
        total = self.tournament.series * self.tournament.battles
        wanted = self.tournament.replays
        if wanted is None and not self.is_stored:
            return 0
        most = _ALL_KEPT_ON_A_MAP if self.tournament.map else _ALL_KEPT_UP_TO
        if wanted is None and total * self.roles.most_warriors > most:
            return max(2, _SAMPLE // self.roles.most_warriors)
        return wanted if isinstance(wanted, int) else total

    @property
    def most_events(self) -> int:
        """The length at which a replay is given up. Those that nobody asked for share the limit."""
        is_asked_for = self.tournament.replays is not None
        at_once = 1 if is_asked_for else min(self.tournament.lanes, self.replays or 1)
        return max(MOST_EVENTS // at_once, _LEAST_SHARE_OF_EVENTS)

    @property
    def standby_events(self) -> int:
        """How many events an unkept battle logs, in case a fault makes it worth keeping."""
        share = min(_STANDBY_EVENTS // self.tournament.lanes, self.most_events)
        return share if self.replays and self.is_stored else 0

    def shards(self, jobs: int, done: Iterable[Checkpoint] = ()) -> list[Shard]:
        """The battles that `done` does not cover, as shards for this many jobs.

        The shards give the same battles whether they are played together or apart.
        """
        by_series = defaultdict(list)
        for checkpoint in done:
            by_series[checkpoint.series].append(checkpoint)
        remaining = [
            Shard(series, *gap)
            for series in range(self.tournament.series)
            for gap in gaps(by_series.get(series, ()), self.tournament.battles)
        ]
        has_memory = any(gap.after and gap.after.has_unsaved_memory for gap in remaining)
        learners = set(self.roles.stateful) - (self.remotes.stateless() if self.remotes else set())
        if jobs == 1 or learners or has_memory:
            return remaining
        series_length = self.tournament.battles
        battles = sum(gap.stop - gap.first for gap in remaining)
        size = -(-battles // (4 * jobs * self.checkpoint_interval)) * self.checkpoint_interval
        return [
            Shard(gap.series, first, min(first + size, gap.stop), is_split=size < series_length)
            for gap in remaining
            for first in range(gap.first, gap.stop, size)
        ]
