"""Refuses events that point outside their setup, so that nothing that shows them needs to."""

import numpy as np
from numpy.typing import NDArray

from vbattle_schemas import codes
from vbattle_schemas.battle_setup import Setup
from vbattle_schemas.events import COLUMNS, KINDS, OUTCOMES, REASONS, REFUSALS, TASKS

_CODES = {
    "outcome": (0, len(OUTCOMES) - 1),
    "reason": (0, len(REASONS) - 1),
    "refusal": (min(REFUSALS), max(REFUSALS)),
}
_CODED_COLUMNS = [
    (kind, column, *_CODES[name])
    for kind, (_, names) in KINDS.items()
    for column, name in enumerate(names, len(COLUMNS))
    if name in _CODES
]


def check_events(setup: Setup, events: NDArray[np.int32]) -> None:
    """Raises ValueError."""
    actors = len(setup.seats) + len(setup.units)
    sides = [actor.side for group in (setup.seats, setup.units) for actor in group]
    if not all(0 <= side < len(setup.sides) for side in sides):
        raise ValueError("its setup names a side that it lacks")
    kinds, parties, verbs = events[:, 1], events[:, 2:4], events[:, 4]
    bad = ~np.isin(kinds, list(KINDS)) | _outside(parties, codes.NOBODY, actors - 1).any(axis=1)
    if bad.any():
        raise ValueError(f"event {bad.argmax()} is of an unknown kind or names an unknown actor")

    entries, orders, profiles = kinds == codes.ENTER, kinds == codes.ORDER, events[:, len(COLUMNS)]
    bad = entries & _outside(profiles, 0, len(setup.profiles) - 1)
    bad |= orders & _outside(verbs, 0, len(TASKS) - 1)
    for kind, column, least, most in _CODED_COLUMNS:
        bad |= (kinds == kind) & _outside(events[:, column], least, most)
    entries &= ~bad
    verb_counts = np.array([len(profile.verbs) for profile in setup.profiles], np.int64)
    ceilings = np.full(actors + 1, codes.NEVER)  # The last is NOBODY's.
    np.minimum.at(ceilings, parties[entries, 0], verb_counts[profiles[entries]])
    bad |= ~orders & (verbs >= ceilings[parties[:, 0]])
    if bad.any():
        raise ValueError(f"event {bad.argmax()} names something that its battle lacks")


def _outside(values: NDArray[np.int32], least: int, most: int) -> NDArray[np.bool_]:
    return (values < least) | (values > most)
