"""The JSON documents that the server sends. The page's types are generated from these models."""

import json
from dataclasses import replace
from datetime import datetime
from typing import Any, Literal, Self

from pydantic import BaseModel

from vbattle_analysis.ratings import Rating, explain
from vbattle_analysis.report import learning_curves, report
from vbattle_analysis.scores import Score
from vbattle_recorder.replay_files import events_as_text, replay_to_json
from vbattle_schemas.garbage_collection import relaxed_gc
from vbattle_schemas.interfaces import ResultsReader
from vbattle_schemas.messages.live import Snapshot, Status
from vbattle_schemas.records.faults import Fault
from vbattle_schemas.records.results import Replay, Run


class RunSummary(BaseModel):
    """A run's identity and progress, as the list of runs shows them."""

    key: str
    name: str
    started: datetime
    status: str
    factions: list[str]
    series: int
    battles: int
    """The number planned, over all series."""
    done: int
    rounds: int
    """The number of rounds in each match. With only one, battles are not scored."""

    @classmethod
    def of(cls, source: ResultsReader, run: Run) -> Self:
        return cls(
            **run.model_dump(include={"key", "name", "started", "status", "factions", "series"}),
            battles=run.series * run.battles,
            done=source.battles_done(run.key),
            rounds=run.rounds,
        )


class Standing(BaseModel):
    """One faction's results against all of its opponents."""

    faction: str
    score: Score
    rating: Rating | None


class Meeting(BaseModel):
    """One faction's results against one opponent."""

    faction: str
    opponent: str
    score: Score


class MatchRecord(BaseModel):
    """One faction's totals in a run whose battles are rounds of matches."""

    faction: str
    score: float
    damage: int
    matches_won: int
    matches_lost: int
    matches_drawn: int


class Curve(BaseModel):
    """One faction's learning curve."""

    faction: str
    points: list[tuple[float, Score]]
    """The middle of each bucket of battles, with the score there."""


class RunPage(BaseModel):
    """Everything on a run's page, except its list of battles."""

    summary: RunSummary
    description: str
    seed: str | None
    standings: list[Standing]
    remarks: list[str]
    """How to read the ratings."""
    matches: list[MatchRecord]
    pairwise: list[Meeting]
    bucket: int
    curves: list[Curve]
    faults: list[Fault]

    @classmethod
    @relaxed_gc()
    def of(cls, source: ResultsReader, run: Run, *, shows_seed: bool) -> Self:
        summary = RunSummary.of(source, run)
        results, curves = report(source, run), learning_curves(source, run)
        return cls(
            summary=summary,
            description=str(run.tournament.get("description", "")),
            seed=str(results.seed) if shows_seed and results.seed is not None else None,
            standings=[
                Standing(faction=faction, score=score, rating=results.ratings.get(faction))
                for faction, score in results.standings.items()
            ],
            remarks=explain(results.ratings),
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
    """One battle's result, as a row of the list of battles."""

    series: int
    number: int
    lineup: list[str]
    winners: int
    """Bit i stands for side i."""
    reason: str
    ticks: int
    faults: int | None
    """None in a contest, where faults are private."""
    has_replay: bool
    scores: list[float]
    """Each side's score, if the battle is a round of a match."""


class BattlePage(BaseModel):
    """One page of a run's battles, and whether more follow."""

    battles: list[BattleRow]
    more: bool


class LiveRuns(BaseModel):
    """The runs whose engines are reporting to the broker now."""

    broker_is_up: bool
    runs: list[Status]


class LinkStatus(BaseModel):
    """The state of a page's connection to the engine, sent on its WebSocket at every pulse."""

    type: Literal["link"] = "link"
    broker_is_up: bool
    trusted: bool
    ended: Literal["finished", "stopped"] | None = None
    """How the run ended, if the database says that it has and its engine is not heard."""


class Receipt(BaseModel):
    """A page's word that it has dealt with one more LinkStatus, and all that came before."""

    type: Literal["receipt"]


class SideSnapshot(Snapshot):
    """A snapshot of a running battle, as it is sent to one page."""

    side: int | None
    """The side whose knowledge the snapshot is filtered to, or None if it is unfiltered."""


def replay_json(replay: Replay) -> str:
    """Return a replay as compact JSON for the page."""
    head = battle_json(replay_to_json(replace(replay, events=replay.events[:0])))
    return head.removesuffix("]}") + b"".join(events_as_text(replay.events)).decode() + "]}"


def battle_json(document: dict[str, Any]) -> str:
    """Return a replay's or snapshot's document as compact JSON, after changing its setup in place.

    Events refer to actions, counters and terrains by position, but JavaScript puts numbers first.
    """
    setup = document["setup"]
    for profile in setup["profiles"]:
        for table in profile.keys() & {"actions", "counters"}:
            profile[table] = _with_text_keys(profile[table])
    if setup["map"]:
        setup["map"]["terrains"] = _with_text_keys(setup["map"]["terrains"])
    return json.dumps(document, separators=(",", ":"))


def _with_text_keys(named: dict[str, Any]) -> dict[str, Any]:
    """Append a space to each key that is a number."""
    return {f"{name} " if name.isdigit() else name: value for name, value in named.items()}
