"""The figures of `vbattle report` for one run, gathered from a ResultsReader."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, fields, replace
from functools import cached_property
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from vbattle_analysis.layout import round_step
from vbattle_analysis.ratings import Rating, ratings
from vbattle_analysis.scores import SamplingDesign, Score, curves, pairwise, standings
from vbattle_recorder.paging import read_scoreboard
from vbattle_schemas.errors import InputError
from vbattle_schemas.interfaces import ResultsReader
from vbattle_schemas.records.faults import Fault
from vbattle_schemas.records.matches import MatchTotals
from vbattle_schemas.records.results import BattleFilter, BattleKey, Outcome, Run

if TYPE_CHECKING:
    from vbattle_analysis.effects import Effects
    from vbattle_analysis.review.summary import Review
    from vbattle_recorder.store import Store

CSV_COLUMNS = (
    *("run", "name", "faction", "opponent"),
    *(each.name for each in fields(Score)),
    *("elo", "elo_low", "elo_high", "elo_group"),
    *MatchTotals._fields,
)
RUN_COLUMNS = ("run", "name", "started", "status", "battles")

_MOST_POINTS = 50
_SMALLEST_BUCKET = 20


@dataclass(frozen=True)
class Scope:
    """The battles with start <= number < stop, in one series or in each."""

    start: int = 0
    stop: int | None = None
    series: int | None = None

    def filter(self, *, has_replay: bool = False) -> BattleFilter:
        return BattleFilter(**asdict(self), has_replay=has_replay)


EVERYTHING = Scope()


@dataclass(frozen=True)
class Report:
    """The outcomes of the battles in a scope, and the tables that are made from them."""

    run: Run
    scope: Scope
    outcomes: list[Outcome]
    faults: list[Fault]
    """The faults of the whole run, whatever the scope."""
    anchor: str | None = None
    """The faction that is rated 0."""
    review: "Review | None" = None
    matches: Mapping[str, MatchTotals] = field(default_factory=dict)
    """Each faction's totals, the best first, if the run has matches of several rounds."""
    effects: "Effects | None" = None

    @property
    def battles(self) -> int:
        return sum(outcome.battles for outcome in self.outcomes)

    @property
    def standings(self) -> dict[str, Score]:
        """Each faction's score, the best first: by matches if the run has them."""
        scores = standings(self.outcomes, SamplingDesign.of(self.run))
        # In a run that is going, either may have been read before a faction's first battle.
        return {faction: scores[faction] for faction in self.matches if faction in scores} | scores

    @property
    def pairwise(self) -> dict[tuple[str, str], Score]:
        return pairwise(self.outcomes, SamplingDesign.of(self.run))

    @cached_property
    def ratings(self) -> dict[str, Rating]:
        return ratings([(self.outcomes, SamplingDesign.of(self.run))], self.anchor)

    @property
    def seed(self) -> int | str | None:
        """The run's seed. A ladder has none, and a graded round's is secret until it is over."""
        return self.run.contest.secret if self.run.contest else self.run.seed

    def to_json(self) -> dict[str, Any]:
        """What `vbattle report --json` prints."""
        return {
            "run": self.run.key,
            "name": self.run.name,
            "status": self.run.status,
            "seed": self.seed,
            "digest": self.run.digest,
            "from": self.scope.start,
            "to": self.scope.stop,
            "series": self.scope.series,
            "battles": self.battles,
            "standings": [
                {"faction": faction, **vars(score), **self._match_totals(faction)}
                for faction, score in self.standings.items()
            ],
            "pairwise": [
                {"faction": faction, "opponent": opponent, **vars(score)}
                for (faction, opponent), score in self.pairwise.items()
            ],
            "ratings": [
                {"faction": faction, **vars(rating)} for faction, rating in self.ratings.items()
            ],
            "faults": [fault.model_dump() for fault in self.faults],
            "review": self.review and self.review.to_json(),
            **({"effects": asdict(self.effects)} if self.effects else {}),
        }

    def csv_rows(self) -> Iterator[list[Any]]:
        """Rows of CSV_COLUMNS: the standings, which have no opponent, and then each pair."""
        run, no_matches = (self.run.key, self.run.name), [None] * len(MatchTotals._fields)
        for faction, score in self.standings.items():
            rating = self.ratings[faction]
            elo = rating.elo, rating.low, rating.high, rating.group
            yield [
                *run,
                faction,
                "",
                *vars(score).values(),
                *elo,
                *self.matches.get(faction, no_matches),
            ]
        for pair, score in self.pairwise.items():
            yield [*run, *pair, *vars(score).values(), None, None, None, None, *no_matches]

    def _match_totals(self, faction: str) -> dict[str, Any]:
        return self.matches[faction]._asdict() if faction in self.matches else {}


@dataclass(frozen=True)
class Curves:
    """The learning curves of one run, with a point for each `bucket` battles."""

    run: Run
    bucket: int
    points: dict[str, list[tuple[float, Score]]]
    """For each faction, the middle of each bucket with its score there."""


def report(
    source: ResultsReader, run: Run, scope: Scope = EVERYTHING, anchor: str | None = None
) -> Report:
    """Read the report on a run. Raises InputError if the scope is outside the run."""
    check_scope(run, scope)
    outcomes = source.outcomes(run.key, **asdict(scope))
    matches = read_scoreboard(source, run, scope.filter()).records()
    return Report(run, scope, outcomes, source.faults(run.key), anchor, matches=matches)


def with_review(source: "Store", report: Report, battle: BattleKey | None = None) -> Report:
    """The report with an after-action review of `battle`.

    By default the first kept battle is reviewed, but only if a commander reported a plan in it.
    """
    from vbattle_analysis.review.summary import review

    key = report.run.key
    if battle:
        return replace(report, review=review(source.replay(key, *battle)))
    kept = source.battles(key, report.scope.filter(has_replay=True), limit=1)
    if kept and source.may_have_plan(key, *kept[0].key):
        first = source.replay(key, *kept[0].key)
        if any(note.plan for note in first.notes):
            return replace(report, review=review(first))
    return report


def with_effects(source: "Store", report: Report) -> Report:
    """The report with the totals of statuses, armour and area, if its kept battles have any."""
    key = report.run.key
    if not source.has_reported_effects(key):
        return report
    from vbattle_analysis.actions import kept_battles, sample
    from vbattle_analysis.effects import EFFECT_KINDS, effects_of

    chosen = sample(kept_battles(source, key, report.scope))
    replays = source.replays(key, chosen, notes=False, kinds=EFFECT_KINDS)
    return replace(report, effects=effects_of(replays)) if chosen else report


def csv_table(reports: Sequence[Report]) -> tuple[list[str], Iterator[list[Any]]]:
    """The headings and rows of `vbattle report --csv`. Any effects follow the CSV_COLUMNS."""
    effects = {
        (report.run.key, each.faction, ""): vars(each)
        for report in reports
        for each in (report.effects.factions if report.effects else ())
    }
    added = [name for name in next(iter(effects.values()), ()) if name != "faction"]
    key_of = itemgetter(*map(CSV_COLUMNS.index, ("run", "faction", "opponent")))
    rows = (row for report in reports for row in report.csv_rows())
    if added:
        rows = (row + [effects.get(key_of(row), {}).get(name) for name in added] for row in rows)
    return [*CSV_COLUMNS, *added], rows


def list_runs(source: ResultsReader) -> list[dict[str, Any]]:
    """Every run as a dict of RUN_COLUMNS, the latest first."""
    rows = (
        (run.key, run.name, run.started.isoformat(), run.status, source.battles_done(run.key))
        for run in source.runs()
    )
    return [dict(zip(RUN_COLUMNS, row, strict=True)) for row in rows]


def learning_curves(
    source: ResultsReader, run: Run, scope: Scope = EVERYTHING, bucket: int | None = None
) -> Curves:
    """Each faction's score in each `bucket` battles: by default a round size, for 50 points."""
    check_scope(run, scope)
    stop = run.battles if scope.stop is None else min(scope.stop, run.battles)
    size = bucket or round_step(max((stop - scope.start) / _MOST_POINTS, _SMALLEST_BUCKET))
    scores = curves(source.outcomes(run.key, **asdict(scope), bucket=size), SamplingDesign.of(run))
    points = {
        faction: [
            ((max(first, scope.start) + min(first + size, stop)) / 2, score)
            for first, score in scores[faction].items()
        ]
        for faction in run.factions
        if faction in scores
    }
    return Curves(run, size, points)


def check_scope(run: Run, scope: Scope) -> None:
    """Raise InputError if the scope starts past the run's last battle or series."""
    if scope.series is not None and not 0 <= scope.series < run.series:
        raise InputError(
            f"run {run.key} has no series {scope.series}: its series are 0 to {run.series - 1}"
        )
    if scope.start >= run.battles:
        raise InputError(
            f"run {run.key} has no battle {scope.start}: "
            f"the battles of each series are 0 to {run.battles - 1}"
        )
