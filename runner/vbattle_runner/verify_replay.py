"""`vbattle verify`: replaying a recorded battle from its orders, and comparing every event."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from vbattle_engine.setup_checks import check_feasible, is_coherent
from vbattle_runner.play.schedule import seed_of_battle
from vbattle_runner.replayer import Replayer
from vbattle_schemas.battle_setup import Setup
from vbattle_schemas.errors import InputError
from vbattle_schemas.events import RULES_VERSION, describe_all
from vbattle_schemas.records.results import Replay

_MOST_SEATS = 4000
_CELLS_PER_SEAT = 100  # They take about as much memory.
_FEWEST_KEPT = 2  # For the two legs of a meeting.


def first_differences(replays: Iterable[Replay]) -> dict[str, str | None]:
    """The `first_difference` of each replay, by its SERIES:NUMBER."""
    replayers = _Replayers()
    return {f"{each.series}:{each.number}": _difference(each, replayers) for each in replays}


def first_difference(replay: Replay) -> str | None:
    """Describe the first event at which the rules now depart from a replay. None if none does.

    Raises InputError if the replay is damaged, has no seed, or is from other rules.
    """
    return _difference(replay, _Replayers())


class _Replayers:
    """The Replayers of the setups that were met lately, since making one costs many battles."""

    def __init__(self) -> None:
        self._by_id: dict[int, tuple[Setup, Replayer]] = {}  # The setup keeps its id unique.
        self._size = 0

    def of(self, setup: Setup) -> Replayer:
        """Raises InputError if the setup is damaged."""
        if id(setup) not in self._by_id:
            if not is_coherent(setup):
                raise InputError(
                    "this replay is damaged: its setup refers to things that it does not have"
                )
            check_feasible(setup)
            if self._size > _MOST_SEATS and len(self._by_id) >= _FEWEST_KEPT:
                self._by_id, self._size = {}, 0
            cells = sum(map(len, setup.map.rows)) if setup.map else 0
            self._size += len(setup.seats) + cells // _CELLS_PER_SEAT
            self._by_id[id(setup)] = setup, Replayer(setup)
        return self._by_id[id(setup)][1]


def _difference(replay: Replay, replayers: _Replayers) -> str | None:
    if replay.seed is None:
        raise InputError("this replay does not give its seed, so it cannot be verified")
    if replay.rules_version != RULES_VERSION:
        raise InputError(
            f"this battle was fought under rules version {replay.rules_version}, and these are "
            f"version {RULES_VERSION}: it can be watched, but not verified"
        )
    replayer = replayers.of(replay.setup)
    seed = seed_of_battle(replay.seed, replay.series, replay.dice)
    try:
        return _compare(replay, replayer.play(replay.events, seed))
    except LookupError as error:
        raise InputError(
            "this replay is damaged: an event has a code that means nothing"
        ) from error


def _compare(replay: Replay, replayed: NDArray[np.int32]) -> str | None:
    recorded = replay.events
    if np.array_equal(recorded, replayed):
        return None
    common = min(len(recorded), len(replayed))
    differing = np.flatnonzero((recorded[:common] != replayed[:common]).any(axis=1))
    index = int(differing[0]) if len(differing) else common
    was, now = (
        list(describe_all(replay.setup, rows[: index + 1].tolist()))[-1]
        if index < len(rows)
        else "nothing"
        for rows in (recorded, replayed)
    )
    return f"event {index} differs.\n  recorded: {was}\n  now:      {now}"
