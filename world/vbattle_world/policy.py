# build: core
"""A built-in mind as the core calls it, with no Python between them."""

from collections.abc import Callable

from vbattle_core.language import Address, Bits, Record, inline
from vbattle_schemas import codes
from vbattle_world.views.records import BoutRecord, Viewpoints, ViewRecord, set_order


class Policy(Record):
    """A mind's functions and their state.

    `decide` leaves its order in the view's `choice`. It and `end` return False, having changed
    nothing, to have the mind's Python method called instead, which sets up what they lack.
    """

    state: Address
    explains: bool  # Where notes are kept, the Python method decides, and writes one.
    decide: Callable[["Policy", ViewRecord], bool]
    begin: Callable[["Policy", Viewpoints, BoutRecord], None] | None
    end: Callable[["Policy", Viewpoints, BoutRecord], bool] | None


class Simulator(Record):
    """A forward model for a policy to search in. The engine makes it: minds cannot import that."""

    state: Address
    # Become the battle as this view's faction knows it, with the dice of this seed.
    restart: Callable[["Simulator", ViewRecord, Bits], None]
    # The next warrior that must decide, playing on if none must. None once it is over.
    next_request: Callable[["Simulator"], ViewRecord | None]
    # Answer that request with the view's `choice`.
    answer: Callable[["Simulator", ViewRecord], None]
    # The HP that the faction's team has dealt beyond the odds since the restart, less its enemies'.
    excess_damage: Callable[["Simulator"], float]


@inline
def choose(view: ViewRecord, verb: int, target: int, spot: int) -> bool:
    """Leave an order in the view. Returns True, as a policy that has decided does."""
    set_order(view.choice, verb, target, spot)
    return True


@inline
def choose_wait(view: ViewRecord, ticks: int) -> bool:
    set_order(view.choice, codes.WAIT, codes.NOBODY, codes.NO_CELL)
    view.choice.ticks = wait_length(ticks)
    return True


@inline
def wait_length(ticks: int) -> int:
    return min(max(ticks, 1), codes.LONGEST_WAIT)


def wait_always(policy: Policy, view: ViewRecord) -> bool:
    return choose_wait(view, 1)
