"""The running totals of a run, and the results that `vbattle.run` returns."""

from dataclasses import dataclass, field
from typing import Any

from vbattle_analysis.outcome_counts import OutcomeCounts
from vbattle_analysis.report import EVERYTHING, Report
from vbattle_recorder.outcome_counts import LINEUP, NUMBER
from vbattle_schemas.garbage_collection import relaxed_gc
from vbattle_schemas.records.matches import Scoreboard
from vbattle_schemas.records.results import Batch, Learned, Progress, Run


class Totals:
    """The sum of a run's batches, which may come in any order."""

    def __init__(self, rounds: int = 1) -> None:
        self.counts = OutcomeCounts()
        self.scoreboard = Scoreboard(rounds=rounds)
        self.battles = self.decisions = 0
        self.learned: dict[tuple[str, str], Any] = {}
        """The parameters in the batches, by their role's faction and path."""
        self._digest = 0

    @property
    def digest(self) -> str:
        return f"{self._digest:016x}"

    def add(self, batch: Batch) -> None:
        self.counts.write(batch)
        if batch.scores is not None:
            keys = batch.results[:, [NUMBER, LINEUP]].tolist()
            sides = batch.scores.transpose(0, 2, 1).tolist()
            for (number, lineup), (damage, scores) in zip(keys, sides, strict=True):
                self.scoreboard.add(batch.series, number, batch.lineups[lineup], damage, scores)
        self.battles += len(batch.results)
        self.decisions += batch.decisions
        self._keep(batch.learned)
        self._digest = (self._digest + batch.digest) % 2**64

    def resume(self, progress: Progress) -> None:
        """Start from what the run's earlier sittings stored."""
        self.counts.add(progress.outcomes, progress.faults)
        self.scoreboard = progress.scoreboard
        for checkpoint in progress.checkpoints:
            self.battles += checkpoint.stop - checkpoint.first
            self.decisions += checkpoint.decisions
            self._digest = (self._digest + checkpoint.digest) % 2**64
        self._keep(progress.learned)

    def _keep(self, learned: list[Learned]) -> None:
        self.learned |= {(each.faction, each.path): each.parameters for each in learned}


@dataclass(frozen=True)
class Results:
    """The results of `vbattle.run`. The fields are the keys that `vbattle run --json` prints."""

    run: str
    seed: int
    battles: int
    decisions: int
    seconds: float
    digest: str
    standings: list[dict[str, Any]]
    """The best first: `faction`, `wins`, `losses`, `draws`, `win_rate` and its `low` and `high`.

    Matches of several rounds add `score`, `damage`, `matches_won`, `matches_lost` and
    `matches_drawn`, which then set the order.
    """
    pairwise: list[dict[str, Any]]
    """The same counts of single battles, for each `faction` against each `opponent`."""
    ratings: list[dict[str, Any]]
    """The best first: `faction`, `elo` and its `low` and `high`."""
    faults: list[dict[str, Any]]
    memories: list[str] = field(default_factory=list)
    """The stored memories that the minds changed. The next run starts from the last series'."""

    @classmethod
    @relaxed_gc()
    def of(cls, run: Run, totals: Totals, memories: list[str]) -> "Results":
        faults, matches = totals.counts.faults, totals.scoreboard.records()
        tables = Report(run, EVERYTHING, totals.counts.outcomes, faults, matches=matches).to_json()
        return cls(
            run=run.key,
            seed=run.seed,
            battles=totals.battles,
            decisions=totals.decisions,
            seconds=run.seconds,
            digest=totals.digest,
            standings=[
                row | {"faults": sum(f.count for f in faults if f.faction == row["faction"])}
                for row in tables["standings"]
            ],
            pairwise=tables["pairwise"],
            ratings=tables["ratings"],
            faults=tables["faults"],
            memories=memories,
        )

    def __getitem__(self, key: str) -> Any:
        return vars(self)[key]

    def standing(self, faction: str) -> dict[str, Any]:
        """A faction's row of `standings`. Raises KeyError if there is no such faction."""
        return {entry["faction"]: entry for entry in self.standings}[faction]
