"""What the server sends to the page. The page's types are generated from these models."""

import json
from datetime import datetime
from typing import Any, Literal, Self

from pydantic import BaseModel

from vbattle_analysis.report import learning_curves, report
from vbattle_analysis.scores import Score
from vbattle_recorder.replay_files import replay_to_json
from vbattle_schemas.interfaces import ResultsReader
from vbattle_schemas.messages.live import Snapshot, Status
from vbattle_schemas.records.results import BattleFilter, BattleKey, Fault, Replay, Run

PAGE_SIZE = 20


class RunSummary(BaseModel):
    key: str
    name: str
    started: datetime
    status: str
    factions: list[str]
    series: int
    battles: int
    """Planned, over all series."""
    done: int
    rounds: int
    """In each match. With one, battles are not scored."""

    @classmethod
    def of(cls, source: ResultsReader, run: Run) -> Self:
        return cls(
            **run.model_dump(include={"key", "name", "started", "status", "factions", "series"}),
            battles=run.series * run.battles,
            done=source.battles_done(run.key),
            rounds=run.rounds,
        )


class Standing(BaseModel):
    faction: str
    score: Score


class Meeting(Standing):
    opponent: str


class MatchRecord(BaseModel):
    faction: str
    score: float
    damage: int
    matches_won: int
    matches_lost: int
    matches_drawn: int


class Curve(BaseModel):
    faction: str
    points: list[tuple[float, Score]]
    """The middle of each bucket of battles, with the score there."""


class RunPage(BaseModel):
    summary: RunSummary
    description: str
    seed: str | None
    standings: list[Standing]
    matches: list[MatchRecord]
    pairwise: list[Meeting]
    bucket: int
    curves: list[Curve]
    faults: list[Fault]

    @classmethod
    def of(cls, source: ResultsReader, run: Run, *, tells_seed: bool) -> Self:
        summary = RunSummary.of(source, run)
        results, curves = report(source, run), learning_curves(source, run)
        return cls(
            summary=summary,
            description=str(run.tournament.get("description", "")),
            seed=str(results.seed) if tells_seed and results.seed is not None else None,
            standings=[Standing(faction=f, score=score) for f, score in results.standings.items()],
            matches=[MatchRecord(faction=f, **r._asdict()) for f, r in results.matches.items()],
            pairwise=[
                Meeting(faction=faction, opponent=opponent, score=score)
                for (faction, opponent), score in results.pairwise.items()
            ],
            bucket=curves.bucket,
            curves=[Curve(faction=f, points=points) for f, points in curves.points.items()],
            faults=results.faults,
        )


class BattleRow(BaseModel):
    series: int
    number: int
    lineup: list[str]
    winners: int
    """Bit i stands for side i."""
    reason: str
    ticks: int
    faults: int | None
    """None in a contest, where they are private."""
    has_replay: bool
    scores: list[float]
    """By side, if it is a round of a match."""


class BattlePage(BaseModel):
    battles: list[BattleRow]
    more: bool

    @classmethod
    def of(
        cls,
        source: ResultsReader,
        run: str,
        where: BattleFilter,
        after: BattleKey | None,
        latest: bool,
    ) -> Self:
        found = source.battles(run, where, after=after, limit=PAGE_SIZE + 1, descending=latest)
        rows = [BattleRow(**result._asdict()) for result in found[:PAGE_SIZE]]
        return cls(battles=rows, more=len(found) > PAGE_SIZE)


class LiveRuns(BaseModel):
    broker_is_up: bool
    runs: list[Status]


class LinkStatus(BaseModel):
    """How a page stands with the engine. It comes on the page's WebSocket at every pulse."""

    type: Literal["link"] = "link"
    broker_is_up: bool
    trusted: bool


class SideSnapshot(Snapshot):
    side: int | None
    """The side to whose knowledge this battle is cut down, if any."""


def replay_text(replay: Replay) -> str:
    """A replay's document as JSON that a browser reads in the order in which it is written."""
    document = replay_to_json(replay)
    keep_order(document["setup"])
    return json.dumps(document, separators=(",", ":"))


def keep_order(setup: dict[str, Any]) -> None:
    """Make a setup's JSON form safe from a browser's reordering of keys."""
    for profile in setup["profiles"]:
        profile["actions"] = _keeping_order(profile["actions"])
    if setup["map"]:
        setup["map"]["terrains"] = _keeping_order(setup["map"]["terrains"])


def _keeping_order(named: dict[str, Any]) -> dict[str, Any]:
    """Events refer to these by position, but JavaScript puts keys that are numbers first."""
    return {f"{name} " if name.isdigit() else name: value for name, value in named.items()}
