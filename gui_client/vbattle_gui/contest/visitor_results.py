"""A contest's records, cut down to what the public or one entrant may see."""

from pathlib import Path
from typing import Protocol

import numpy as np

from vbattle_analysis.scores import SamplingDesign
from vbattle_schemas import codes
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.events import COLUMNS
from vbattle_schemas.files.army import without_passwords
from vbattle_schemas.interfaces import ResultsReader
from vbattle_schemas.log_tail import read_tail
from vbattle_schemas.records.results import (
    BattleFilter,
    BattleKey,
    Fault,
    Learned,
    NotFoundError,
    Outcome,
    Replay,
    Result,
    Run,
)

LOG_BYTES = 64 << 10

_KIND, _ACTOR = COLUMNS.index("kind"), COLUMNS.index("actor")
_PUBLIC = {"key", "name", "started", "version", "rules_version", "series", "battles", "status"}


class ContestInfo(Protocol):
    """A contest, as its viewer needs it. Any thread may call it."""

    name: str
    source: ResultsReader

    def holder_of(self, token: str) -> str | None:
        """The faction of the entrant who has this token now, if any has."""

    def names(self) -> dict[str, str]:
        """The name that each faction's entrant goes by."""

    def log_of(self, run: str, faction: str) -> Path: ...


class VisitorResults:
    """A ResultsReader with only ladders and graded rounds in it. `visitor` is a faction, or None.

    Records are built afresh from the fields that may be shown, so a new field starts out hidden.
    """

    def __init__(self, contest_info: ContestInfo, visitor: str | None) -> None:
        self.name, self.visitor = contest_info.name, visitor
        self._contest_info, self._source = contest_info, contest_info.source

    def runs(self) -> list[Run]:
        try:
            return [_public(run) for run in self._source.runs() if run.contest]
        except NotFoundError:  # The first ladder or round makes the database.
            return []
        except InputError as error:  # It is no fault of the visitor's.
            raise VBattleError(str(error)) from error

    def names(self) -> dict[str, str]:
        """Of those who are on a leaderboard, and the visitor. The rest of the roster is private."""
        listed = {self.visitor}
        for run in self.runs():
            assert run.contest
            listed.update(run.factions, (each.name for each in run.contest.submissions))
        try:
            return {key: name for key, name in self._contest_info.names().items() if key in listed}
        except InputError as error:
            raise VBattleError(str(error)) from error

    def run(self, which: str | None = None) -> Run:
        runs = self.runs()
        found = [
            *(run for run in runs if which in (None, run.key)),
            *(run for run in runs if run.name == which),
            *(run for run in runs if run.key.startswith(which or "")),
        ]
        if not found:
            raise NotFoundError("this contest has no such ladder or round")
        return found[0]

    def battles_done(self, run: str) -> int:
        return self._source.battles_done(self.run(run).key)

    def outcomes(
        self,
        run: str,
        *,
        start: int = 0,
        stop: int | None = None,
        series: int | None = None,
        bucket: int | None = None,
    ) -> list[Outcome]:
        key = self.run(run).key
        return self._source.outcomes(key, start=start, stop=stop, series=series, bucket=bucket)

    def battles(
        self,
        run: str,
        where: BattleFilter | None = None,
        *,
        after: BattleKey | None = None,
        limit: int = 100,
        descending: bool = False,
    ) -> list[Result]:
        """A battle's count of faults is both sides' together, so it is left blank for everyone."""
        if where and where.has_faults:
            raise InputError("a contest does not say which battles had faults")
        shown = self.run(run)
        found = self._source.battles(
            shown.key, where, after=after, limit=limit, descending=descending
        )
        is_open = not is_sealed(shown)
        return [
            result._replace(faults=None, has_replay=result.has_replay and is_open)  # type: ignore[arg-type]
            for result in found
        ]

    def replay(self, run: str, series: int, number: int) -> Replay:
        """Battles share dice, so one shows the rolls and hidden warriors of others yet to end."""
        shown = self.run(run)
        if is_sealed(shown):
            raise NotFoundError("this round's replays are shown when it is over")
        try:
            whole = self._source.replay(shown.key, series, number)
        except NotFoundError:
            raise NotFoundError(f"no replay of battle {series}:{number} was kept") from None
        if whole.seed is None and shown.status != "finished":
            raise NotFoundError("this pairing's replays are shown when it is over")
        setup, events = whole.setup, whole.events
        sides = [seat.side for seat in setup.seats] + [unit.side for unit in setup.units]
        own = [i for i, side in enumerate(sides) if setup.sides[side].faction == self.visitor]
        is_rivals_fault = (events[:, _KIND] == codes.REFUSE) & ~np.isin(events[:, _ACTOR], own)
        names = self.names()
        return Replay(
            run=whole.run,
            series=whole.series,
            number=whole.number,
            dice=whole.dice,
            rules_version=whole.rules_version,
            setup=setup,
            events=events[~is_rivals_fault],
            notes=[note for note in whole.notes if note.actor in own],
            minds=[names.get(side.faction, side.faction) for side in setup.sides],
        )

    def faults(self, run: str) -> list[Fault]:
        return [
            fault.model_copy(update={"message": without_passwords(fault.message)})
            for fault in self._source.faults(self.run(run).key)
            if fault.faction == self.visitor
        ]

    def learned(self, run: str, series: int | None = None) -> list[Learned]:
        stored = self._source.learned(self.run(run).key, series)
        return [each for each in stored if each.faction == self.visitor]

    def log(self, run: str) -> str | None:
        """The end of what the visitor's own mind printed, if that was kept."""
        key = self.run(run).key
        if self.visitor is None:
            return None
        try:
            tail = read_tail(self._contest_info.log_of(key, self.visitor), LOG_BYTES)
        except OSError:
            return None
        text = tail.decode(errors="replace")
        return without_passwords(f"…{text}" if len(tail) == LOG_BYTES else text)


def is_sealed(run: Run) -> bool:
    """Whether it is a graded round whose dice are still a secret."""
    return run.contest is not None and run.contest.kind == "graded" and run.status != "finished"


def _public(run: Run) -> Run:
    assert run.contest
    described = run.contest.model_copy(
        update={"owed": {}, "secret": None if is_sealed(run) else run.contest.secret}
    )
    return Run(
        **run.model_dump(include={*_PUBLIC, "factions", "learners"}),
        seed=0,
        tournament={"swap_sides": SamplingDesign.of(run).swapped},
        contest=described,
    )
