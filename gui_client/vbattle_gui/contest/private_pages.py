"""The JSON documents of an entrant's own page and of the organiser's."""

from datetime import UTC, datetime
from typing import Literal, Self

from pydantic import BaseModel

from vbattle_gui.api_models import RunSummary
from vbattle_gui.contest.contest_info import (
    ContestInfo,
    ContestOptions,
    GradingState,
    HandIn,
    Person,
)
from vbattle_gui.contest.leaderboard import RoundLink
from vbattle_gui.contest.visitor_results import VisitorResults
from vbattle_schemas.records.ladder import EntrantStatus, LadderStatus

MOST_UPLOAD_BYTES, MOST_UPLOAD_FILES = 50_000_000, 1000

LadderState = Literal["running", "stopped", "broker is down"]


class EntrantState(BaseModel):
    """Who an entrant is, whether they are connected, and what they have handed in."""

    person: Person
    status: EntrantStatus | None
    """None if their mind has never connected."""
    hand_in: HandIn | None

    @classmethod
    def of(cls, info: ContestInfo, person: Person, ladder: LadderStatus | None) -> Self:
        status = ladder.entrants.get(person.login) if ladder else None
        return cls(person=person, status=status, hand_in=info.hand_in_of(person.login))


class OwnPage(BaseModel):
    """An entrant's own page, apart from their results."""

    entrant: EntrantState
    now: datetime
    """By the server's clock, which the deadline goes by."""
    ladder: LadderState
    rest_seconds: float
    options: ContestOptions
    most_bytes: int = MOST_UPLOAD_BYTES
    most_files: int = MOST_UPLOAD_FILES

    @classmethod
    def of(cls, info: ContestInfo, login: str) -> Self:
        ladder = info.ladder_status()
        return cls(
            entrant=EntrantState.of(info, info.people()[login], ladder),
            now=datetime.now(UTC),
            ladder=_state_of(ladder),
            rest_seconds=ladder.rest_seconds if ladder else 0,
            options=info.options(),
        )


class OrganiserRound(BaseModel):
    """A ladder or graded round, in the organiser's list."""

    link: RoundLink
    summary: RunSummary


class OrganiserPage(BaseModel):
    """The organiser's private page."""

    ladder: LadderState
    options: ContestOptions
    logins_spell_names: bool
    entrants: list[EntrantState]
    rounds: list[OrganiserRound]
    grading: GradingState

    @classmethod
    def of(cls, info: ContestInfo, results: VisitorResults, grading: GradingState) -> Self:
        ladder, runs = info.ladder_status(), results.runs()
        return cls(
            ladder=_state_of(ladder),
            options=info.options(),
            logins_spell_names=info.logins_spell_names(),
            entrants=[EntrantState.of(info, each, ladder) for each in info.people().values()],
            rounds=[
                OrganiserRound(link=link, summary=RunSummary.of(results, run))
                for link, run in zip(RoundLink.all_of(info, runs), runs, strict=True)
            ],
            grading=grading,
        )


def _state_of(ladder: LadderStatus | None) -> LadderState:
    if not (ladder and ladder.is_running):
        return "stopped"
    return "running" if ladder.broker_is_up else "broker is down"
