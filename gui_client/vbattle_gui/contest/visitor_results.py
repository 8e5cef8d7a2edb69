"""A contest's records, filtered to what the public or one entrant may see."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from vbattle_analysis.scores import SamplingDesign
from vbattle_schemas import codes, columns
from vbattle_schemas.errors import InputError, VBattleError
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
    ResultArrays,
    Run,
)

LOG_BYTES = 64 << 10

_PUBLIC_FIELDS = {
    *("key", "name", "started", "status", "version", "rules_version"),
    *("series", "battles", "factions", "learners"),
}


class ContestInfo(Protocol):
    """What the viewer needs to know about a contest. Any thread may call its methods."""

    name: str
    source: ResultsReader

    def holder_of(self, token: str) -> str | None:
        """Return the faction of the entrant who holds this token now, or None."""

    def names(self) -> dict[str, str]:
        """Return each entrant's name, by faction."""

    def log_of(self, run: str, faction: str) -> Path:
        """Return the path of the log of a faction's mind in a run. The file may not exist."""


class VisitorResults:
    """A ResultsReader of a contest's ladders and graded rounds, as one visitor may see them.

    `visitor` is an entrant's faction, or None for the public. Runs and replays are rebuilt from the
    fields that may be shown, so a new field starts out hidden.
    """

    def __init__(self, contest_info: ContestInfo, visitor: str | None) -> None:
        self.name, self.visitor = contest_info.name, visitor
        self._contest_info, self._source = contest_info, contest_info.source

    def runs(self) -> list[Run]:
        try:
            return [_public_run(run) for run in self._source.runs() if run.contest]
        except NotFoundError:  # The first ladder or round makes the database.
            return []
        except InputError as error:  # A damaged file is the server's error, not the visitor's.
            raise VBattleError(str(error)) from error

    def names(self) -> dict[str, str]:
        """Return the names of the visitor and of those on a leaderboard. The rest are private."""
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

    def outcomes(self, run: str, **scope: Any) -> list[Outcome]:
        return self._source.outcomes(self.run(run).key, **scope)

    def battles(self, run: str, where: BattleFilter | None = None, **paging: Any) -> list[Result]:
        return self.battle_arrays(run, where, **paging).results()

    def battle_arrays(
        self, run: str, where: BattleFilter | None = None, **paging: Any
    ) -> ResultArrays:
        """Return results with `faults` masked, since that count includes the opponent's."""
        if where and where.has_faults:
            raise InputError("a contest does not say which battles had faults")
        public = self.run(run)
        page = self._source.battle_arrays(public.key, where, **paging)
        return page._replace(
            faults=np.ma.masked_array(np.zeros_like(page.faults), True),
            has_replay=page.has_replay & (not is_sealed(public)),
        )

    def replays(self, run: str, keys: Iterable[BattleKey], **_: Any) -> Iterator[Replay]:
        return (self.replay(run, *key) for key in keys)

    def replay(self, run: str, series: int, number: int) -> Replay:
        """Return a replay without other entrants' notes and refused orders.

        Raises NotFoundError until its round or pairing is over. Battles share seeds, so one replay
        would reveal the rolls and hidden warriors of others.
        """
        public = self.run(run)
        if is_sealed(public):
            raise NotFoundError("this round's replays are shown when it is over")
        try:
            full = self._source.replay(public.key, series, number)
        except NotFoundError:
            raise NotFoundError(f"no replay of battle {series}:{number} was kept") from None
        if full.seed is None and public.status != "finished":
            raise NotFoundError("this pairing's replays are shown when it is over")
        setup, events = full.setup, full.events
        sides = [seat.side for seat in setup.seats] + [unit.side for unit in setup.units]
        own = [i for i, side in enumerate(sides) if setup.sides[side].faction == self.visitor]
        is_own = np.isin(events[:, columns.ACTOR], own)
        names = self.names()
        side_names = [names.get(side.faction, side.faction) for side in setup.sides]
        as_on_the_board = {"name": self.name, "factions": list(names), "side_names": side_names}
        return Replay(
            run=full.run,
            series=full.series,
            number=full.number,
            dice=full.dice,
            rules_version=full.rules_version,
            setup=setup,
            events=events[is_own | (events[:, columns.KIND] != codes.REFUSE)],
            notes=[note for note in full.notes if note.actor in own],
            minds=side_names,
            context=full.context and full.context.model_copy(update=as_on_the_board),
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
        """Return the end of what the visitor's own mind printed, or None if no log was kept."""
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
    """Whether a run is an unfinished graded round, whose seed is still secret."""
    return run.contest is not None and run.contest.kind == "graded" and run.status != "finished"


def _public_run(run: Run) -> Run:
    assert run.contest
    contest = run.contest.model_copy(
        update={"owed": {}, "secret": None if is_sealed(run) else run.contest.secret}
    )
    return Run(
        **run.model_dump(include=_PUBLIC_FIELDS),
        seed=0,
        tournament={"swap_sides": SamplingDesign.of(run).swapped},
        contest=contest,
    )
