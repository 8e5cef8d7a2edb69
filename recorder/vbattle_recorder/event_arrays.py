"""The events of several battles as one array, so that work on them needs no loop in Python."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vbattle_schemas import codes, columns
from vbattle_schemas.battle_setup import Setup
from vbattle_schemas.records.results import Replay

Integers = NDArray[np.integer[Any]]

_MOST_EVENTS = 100_000
NO_PROFILE = -1
FRIEND_OR_ENEMY_KINDS = (codes.SPLASH, codes.STATUS, codes.DOSE, codes.CURE)
"""The kinds of event whose `friendly` says whether their actor and target are friends."""


class Actor(NamedTuple):
    """A seat or a unit."""

    side: int
    team: int
    faction: str
    name: str


def actors_of(setup: Setup) -> list[Actor]:
    """A setup's actors, by number."""
    sides = setup.sides
    return [
        Actor(each.side, sides[each.side].team, sides[each.side].faction, each.name)
        for group in (setup.seats, setup.units)
        for each in group
    ]


class EventArrays:
    """The events of some replays, end to end.

    A *slot* numbers the actors of all these battles together, and each battle has one more for
    NOBODY. Attributes named `slot_…` have an item for each slot.
    """

    def __init__(self, replays: Sequence[Replay]) -> None:
        self.replays = replays
        parts = [replay.events for replay in replays] or [np.empty((0, codes.EVENT_WIDTH), "i4")]
        self.events = parts[0] if len(parts) == 1 else np.concatenate(parts)
        self.kinds = self.events[:, columns.KIND].astype(np.uint8)
        self.counts = np.array([len(replay.events) for replay in replays], np.int64)
        self.starts = starts_of(self.counts)
        """Each battle's first row in `events`."""
        self.battles = np.repeat(np.arange(len(replays), dtype=np.int32), self.counts)
        """Each event's battle, as an index into `replays`."""
        self.series = np.array([replay.series for replay in replays], np.int64)
        self.numbers = np.array([replay.number for replay in replays], np.int64)

        self.setups = list({id(replay.setup): replay.setup for replay in replays}.values())
        places = {id(setup): place for place, setup in enumerate(self.setups)}
        self.setup_of = np.array([places[id(replay.setup)] for replay in replays], np.int64)
        """Each battle's index into `setups`."""
        self.actors = [actor for setup in self.setups for actor in actors_of(setup)]
        self.profiles = [profile for setup in self.setups for profile in setup.profiles]
        self._number_slots()

    def slots(self, rows: Integers | slice, column: int = columns.ACTOR) -> Integers:
        """The slot of the actor, or of the target, of each of these events."""
        return self._first_slots[self.battles[rows]] + self.events[rows, column]

    def rows_of(self, *kinds: int) -> Integers:
        """The rows of the events of these kinds."""
        is_wanted = np.zeros(256, bool)
        is_wanted[list(kinds)] = True
        return np.flatnonzero(is_wanted[self.kinds])

    def is_friendly(self, rows: Integers) -> NDArray[np.bool_]:
        """Whether the actor and the target of each of these events are in one alliance."""
        teams = self._slot_teams
        return np.equal(teams[self.slots(rows)], teams[self.slots(rows, columns.TARGET)])

    @cached_property
    def _slot_teams(self) -> Integers:
        return np.array([*(actor.team for actor in self.actors), codes.NOBODY])[self.slot_actors]

    def _number_slots(self) -> None:
        sizes = [(len(each.seats), len(each.units), len(each.profiles)) for each in self.setups]
        seats, units, profiles = np.array(sizes, np.int64).reshape(-1, 3).T
        widths = (seats + units)[self.setup_of] + 1
        self._first_slots = starts_of(widths) + 1
        self.slot_battles = np.repeat(np.arange(len(widths)), widths)
        self.slot_numbers = np.arange(widths.sum()) - self._first_slots[self.slot_battles]
        """The actor's number within its battle."""
        setups = self.setup_of[self.slot_battles]
        first_actors = starts_of(seats + units)[setups]
        is_nobody = self.slot_numbers == codes.NOBODY
        self.slot_actors = np.where(is_nobody, codes.NOBODY, first_actors + self.slot_numbers)
        """An index into `actors`, or NOBODY."""

        entries = self.rows_of(codes.ENTER)
        self.slot_entries = np.full(len(setups), -1)
        """The row in which a warrior enters, or -1."""
        self.slot_entries[self.slots(entries)] = entries
        self.slot_entries[is_nobody | (self.slot_numbers >= seats[setups])] = -1
        self.warriors = np.flatnonzero(self.slot_entries >= 0)
        """The slots of the warriors that entered."""
        drawn = self.events[self.slot_entries[self.warriors], columns.ENTER_PROFILE]
        self.slot_profiles = np.full(len(setups), NO_PROFILE)
        """An index into `profiles`, or NO_PROFILE."""
        self.slot_profiles[self.warriors] = starts_of(profiles)[setups[self.warriors]] + drawn


def in_groups(replays: Iterable[Replay], most_events: int | None = None) -> Iterator[EventArrays]:
    """The replays in groups that take little memory. A long battle is a group by itself."""
    group: list[Replay] = []
    size = 0
    for replay in replays:
        if group and size + len(replay.events) > (most_events or _MOST_EVENTS):
            yield EventArrays(group)
            group, size = [], 0
        group.append(replay)
        size += len(replay.events)
    if group:
        yield EventArrays(group)


def starts_of(sizes: Integers) -> Integers:
    """Where each part begins, if parts of these sizes lie end to end."""
    return np.cumsum(sizes) - sizes


def latest_true(flags: NDArray[np.bool_]) -> Integers:
    """For each index, the latest one up to it whose flag is true, or 0."""
    return np.maximum.accumulate(np.arange(len(flags), dtype=np.int32) * flags)
