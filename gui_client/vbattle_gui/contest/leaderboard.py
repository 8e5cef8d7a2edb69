"""A contest's leaderboard, and the other JSON documents that its page is sent."""

import threading
from collections.abc import Iterable
from dataclasses import dataclass
from time import monotonic
from typing import Literal, Self

from pydantic import BaseModel

from vbattle_analysis.ratings import Rating, explain, ratings
from vbattle_analysis.scores import SamplingDesign, Score, pairwise, standings
from vbattle_gui.api_models import RunSummary
from vbattle_gui.contest.visitor_results import VisitorResults, is_sealed
from vbattle_schemas.files.contests import Submission
from vbattle_schemas.records.results import Fault, Run

MAX_PAIRED = 40


class RoundLink(BaseModel):
    """A ladder or graded round, as a tab of the contest's page."""

    key: str
    name: str
    kind: Literal["ladder", "graded"]


class ContestPage(BaseModel):
    """A contest's name, entrants and rounds, and who is looking at them."""

    name: str
    names: list[tuple[str, str]]
    """Each faction, with its entrant's name."""
    visitor: str | None
    link_is_refused: bool
    rounds: list[RoundLink]
    """The ladders and graded rounds, the latest first."""

    @classmethod
    def of(cls, results: VisitorResults, link_is_refused: bool) -> Self:
        rounds = [
            RoundLink(key=run.key, name=run.name, kind=run.contest.kind)
            for run in results.runs()
            if run.contest
        ]
        return cls(
            name=results.name,
            names=list(results.names().items()),
            visitor=results.visitor,
            link_is_refused=link_is_refused,
            rounds=rounds,
        )


class Place(BaseModel):
    """One row of a leaderboard. An entrant with no battles has no rank, rating or score."""

    entrant: str
    rank: int | None
    rating: Rating | None
    score: Score | None
    departures: int
    submission: Submission | None


class Board(BaseModel):
    """The leaderboard of one ladder or graded round, as one visitor sees it."""

    summary: RunSummary
    kind: Literal["ladder", "graded"]
    places: list[Place]
    remarks: list[str]
    meetings: list[list[tuple[int, int, int] | None]]
    """The wins, losses and draws of each of the first places against each of the others."""
    is_sealed: bool
    commitment: str | None
    secret: str | None
    faults: list[Fault]
    """The visitor's own faults."""


class Log(BaseModel):
    """The end of what the visitor's mind printed, or None if no log was kept."""

    text: str | None


@dataclass(frozen=True)
class _Statistics:
    """The public statistics of a run's first `battles` battles."""

    battles: int
    ratings: dict[str, Rating]
    scores: dict[str, Score]
    meetings: dict[tuple[str, str], Score]
    fresh_until: float


class BoardCache:
    """A maker of leaderboards, which computes each run's statistics once for all visitors."""

    def __init__(self) -> None:
        self._cache: dict[str, _Statistics] = {}
        self._lock = threading.Lock()

    def board(self, results: VisitorResults, run_name: str) -> Board:
        """Return a run's leaderboard. Raises NotFoundError if the contest has no such run."""
        run = results.run(run_name)
        assert run.contest
        summary = RunSummary.of(results, run)
        stats = self._statistics_of(results, run, summary.done)
        rated = stats.ratings
        keys = _rank_keys(stats, by_points=run.contest.kind == "graded")
        ranked = sorted(keys, key=lambda name: (keys[name][0], -keys[name][1], name))
        submissions = {each.name: each for each in run.contest.submissions}
        places = [
            Place(
                entrant=name,
                rank=_rank(keys[name], keys.values()) if name in keys else None,
                rating=rated.get(name),
                score=stats.scores.get(name),
                departures=run.contest.departures.get(name, 0),
                submission=submissions.get(name),
            )
            for name in dict.fromkeys([*ranked, *run.factions, *submissions])
        ]
        paired = ranked[:MAX_PAIRED]
        scores = [[stats.meetings.get((one, other)) for other in paired] for one in paired]
        return Board(
            summary=summary,
            kind=run.contest.kind,
            places=places,
            remarks=explain(rated) if rated else [],
            meetings=[[s and (s.wins, s.losses, s.draws) for s in row] for row in scores],
            is_sealed=is_sealed(run),
            commitment=run.contest.commitment,
            secret=run.contest.secret,
            faults=results.faults(run.key),
        )

    def _statistics_of(self, results: VisitorResults, run: Run, battles: int) -> _Statistics:
        with self._lock:
            began, cached = monotonic(), self._cache.get(run.key)
            is_recent = cached and run.status == "running" and began < cached.fresh_until
            if cached and (cached.battles == battles or is_recent):
                return cached
            outcomes, design = results.outcomes(run.key), SamplingDesign.of(run)
            self._cache[run.key] = _Statistics(
                battles,
                ratings([(outcomes, design)]),
                standings(outcomes, design),
                pairwise(outcomes, design),
                # However long a ladder grows, recomputing takes at most a fifth of the time.
                fresh_until=began + 5 * (monotonic() - began),
            )
            return self._cache[run.key]


def _rank_keys(stats: _Statistics, by_points: bool) -> dict[str, tuple[int, float]]:
    """Return each entrant's group, and the value that ranks it there: points, or else Elo."""
    if by_points:
        return {name: (0, s.share_of_points) for name, s in stats.scores.items()}
    return {name: (rating.group, rating.elo) for name, rating in stats.ratings.items()}


def _rank(own: tuple[int, float], keys: Iterable[tuple[int, float]]) -> int:
    return 1 + sum(group == own[0] and value > own[1] for group, value in keys)
