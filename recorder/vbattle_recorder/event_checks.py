"""The check that events stay within their setup, so that code that shows them need not check."""

import numpy as np
from numpy.typing import NDArray

from vbattle_schemas import codes, columns
from vbattle_schemas.battle_setup import Setup
from vbattle_schemas.events import CODE_NAMES, KINDS, TASKS, VALUES

_CODED_COLUMNS = [
    (kind, column, min(words), max(words))
    for name, words in CODE_NAMES.items()
    for kind, column in VALUES[name].items()
]


def check_events(setup: Setup, events: NDArray[np.int32]) -> None:
    """Raise ValueError if an event has an unknown code, or names what the setup lacks."""
    actors = len(setup.seats) + len(setup.units)
    sides = [actor.side for group in (setup.seats, setup.units) for actor in group]
    if not all(0 <= side < len(setup.sides) for side in sides):
        raise ValueError("its setup names a side that it lacks")
    kinds, verbs = events[:, columns.KIND], events[:, columns.VERB]
    parties = events[:, columns.ACTOR : columns.TARGET + 1]
    bad = ~np.isin(kinds, list(KINDS)) | _outside(parties, codes.NOBODY, actors - 1).any(axis=1)
    if bad.any():
        raise ValueError(f"event {bad.argmax()} is of an unknown kind or names an unknown actor")

    entries, orders = kinds == codes.ENTER, kinds == codes.ORDER
    profiles = events[:, columns.ENTER_PROFILE]
    bad = entries & _outside(profiles, 0, len(setup.profiles) - 1)
    bad |= orders & _outside(verbs, 0, len(TASKS) - 1)
    for kind, column, least, most in _CODED_COLUMNS:
        bad |= (kinds == kind) & _outside(events[:, column], least, most)
    entries &= ~bad
    verb_counts = np.array([len(profile.verbs) for profile in setup.profiles], np.int64)
    verb_limits = np.full(actors + 1, codes.NEVER)  # The last is NOBODY's.
    np.minimum.at(verb_limits, parties[entries, 0], verb_counts[profiles[entries]])
    bad |= ~orders & (verbs >= verb_limits[parties[:, 0]])
    if bad.any():
        raise ValueError(f"event {bad.argmax()} names something that its battle lacks")


def _outside(values: NDArray[np.int32], least: int, most: int) -> NDArray[np.bool_]:
    return (values < least) | (values > most)
