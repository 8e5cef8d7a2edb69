"""What the server sends to a contest's page. The page's types are generated from these models."""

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

MOST_PAIRED = 40


class RoundLink(BaseModel):
    key: str
    name: str
    kind: Literal["ladder", "graded"]


class ContestPage(BaseModel):
    name: str
    names: list[tuple[str, str]]
    """Each faction, with its entrant's name."""
    visitor: str | None
    link_is_refused: bool
    rounds: list[RoundLink]
    """The latest first."""

    @classmethod
    def of(cls, gallery: VisitorResults, link_is_refused: bool) -> Self:
        rounds = [
            RoundLink(key=run.key, name=run.name, kind=run.contest.kind)
            for run in gallery.runs()
            if run.contest
        ]
        return cls(
            name=gallery.name,
            names=list(gallery.names().items()),
            visitor=gallery.visitor,
            link_is_refused=link_is_refused,
            rounds=rounds,
        )


class Place(BaseModel):
    """One row of a leaderboard. Whoever has fought no battle has no rank, rating or score."""

    entrant: str
    rank: int | None
    rating: Rating | None
    score: Score | None
    departures: int
    submission: Submission | None


class Board(BaseModel):
    summary: RunSummary
    kind: Literal["ladder", "graded"]
    places: list[Place]
    remarks: list[str]
    meetings: list[list[tuple[int, int, int] | None]]
    """Among the first places, each one's wins, losses and draws against each other."""
    is_sealed: bool
    commitment: str | None
    secret: str | None
    faults: list[Fault]
    """The visitor's own."""


class Log(BaseModel):
    text: str | None


@dataclass(frozen=True)
class _Figures:
    battles: int
    ratings: dict[str, Rating]
    scores: dict[str, Score]
    meetings: dict[tuple[str, str], Score]
    fresh_until: float


class Boards:
    """A whole class may be looking, so the figures, which are public, are worked out once."""

    def __init__(self) -> None:
        self._figures: dict[str, _Figures] = {}
        self._working = threading.Lock()

    def board(self, gallery: VisitorResults, which: str) -> Board:
        run = gallery.run(which)
        assert run.contest
        summary = RunSummary.of(gallery, run)
        figures = self._figures_of(gallery, run, summary.done)
        rated = figures.ratings
        merits = _merits(figures, by_points=run.contest.kind == "graded")
        ranked = sorted(merits, key=lambda name: (merits[name][0], -merits[name][1], name))
        submissions = {each.name: each for each in run.contest.submissions}
        places = [
            Place(
                entrant=name,
                rank=_rank(merits[name], merits.values()) if name in merits else None,
                rating=rated.get(name),
                score=figures.scores.get(name),
                departures=run.contest.departures.get(name, 0),
                submission=submissions.get(name),
            )
            for name in dict.fromkeys([*ranked, *run.factions, *submissions])
        ]
        paired = ranked[:MOST_PAIRED]
        scores = [[figures.meetings.get((one, other)) for other in paired] for one in paired]
        return Board(
            summary=summary,
            kind=run.contest.kind,
            places=places,
            remarks=explain(rated) if rated else [],
            meetings=[[s and (s.wins, s.losses, s.draws) for s in row] for row in scores],
            is_sealed=is_sealed(run),
            commitment=run.contest.commitment,
            secret=run.contest.secret,
            faults=gallery.faults(run.key),
        )

    def _figures_of(self, gallery: VisitorResults, run: Run, battles: int) -> _Figures:
        with self._working:
            began, known = monotonic(), self._figures.get(run.key)
            is_changing = run.status == "running"
            if known and (known.battles == battles or (is_changing and began < known.fresh_until)):
                return known
            outcomes, design = gallery.outcomes(run.key), SamplingDesign.of(run)
            self._figures[run.key] = _Figures(
                battles,
                ratings([(outcomes, design)]),
                standings(outcomes, design),
                pairwise(outcomes, design),
                # However long a ladder grows, this takes a fifth of the time at most.
                fresh_until=began + 5 * (monotonic() - began),
            )
            return self._figures[run.key]


def _merits(figures: _Figures, by_points: bool) -> dict[str, tuple[int, float]]:
    """Each entrant's group, and what ranks it there. A grade goes by points, as in its CSV."""
    if by_points:
        return {name: (0, s.share_of_points) for name, s in figures.scores.items()}
    return {name: (rating.group, rating.elo) for name, rating in figures.ratings.items()}


def _rank(own: tuple[int, float], merits: Iterable[tuple[int, float]]) -> int:
    return 1 + sum(group == own[0] and merit > own[1] for group, merit in merits)
