# build: core
"""The interface through which the core calls a built-in mind, with no Python between them."""

from collections.abc import Callable

from vbattle_core.language import Address, Bits, Record, inline
from vbattle_schemas import codes
from vbattle_world.views.records import BoutRecord, Viewpoints, ViewRecord, set_order


class Policy(Record):
    """A built-in mind's functions, and their state.

    `decide` leaves its order in the view's `choice`. `decide` and `end` may return False, having
    changed nothing, to have the mind's Python method called instead, which sets up what they lack.
    """

    state: Address
    explains: bool  # Where notes are kept, the Python method decides, and writes one.
    decide: Callable[["Policy", ViewRecord], bool]
    begin: Callable[["Policy", Viewpoints, BoutRecord], None] | None
    end: Callable[["Policy", Viewpoints, BoutRecord], bool] | None


class Simulator(Record):
    """A forward model for a policy to search in, made by the engine, which minds cannot import."""

    state: Address
    # Determinise: become the battle as this view's faction knows it, with this seed.
    restart: Callable[["Simulator", ViewRecord, Bits], None]
    # The next warrior that must decide, playing on if none must. None once the battle is over.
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
    """As `choose`, for a wait. Its length is brought within the legal range."""
    set_order(view.choice, codes.WAIT, codes.NOBODY, codes.NO_CELL)
    view.choice.ticks = min(max(ticks, 1), codes.LONGEST_WAIT)
    return True


def wait_always(policy: Policy, view: ViewRecord) -> bool:
    """The `decide` of a policy that has been given no other."""
    return choose_wait(view, 1)
