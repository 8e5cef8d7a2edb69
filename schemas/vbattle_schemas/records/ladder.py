"""What a contest's ladder records beside its results, for the contest's site to read."""

from datetime import datetime
from typing import Literal

from vbattle_schemas.fields import LazyModel

Wait = Literal["playing", "alone", "opponent is busy", "resting", "owed", "held back"]
"""Why an entrant's next pairing does not start now."""


class Forecast(LazyModel):
    """A connected entrant's present or next pairing, as things stand."""

    wait: Wait
    opponent: str | None = None
    at: datetime | None = None
    """When it may start, unless it waits only for another pairing to end."""


class EntrantStatus(LazyModel):
    """The state of an entrant whose mind has connected at some time."""

    forecast: Forecast | None = None
    """None while the mind is not connected."""
    last_seen: datetime | None = None
    is_new_version: bool = False
    """Whether the mind has yet to play since it started."""


class LadderStatus(LazyModel):
    """The state of the ladder and of its entrants, which it writes every few seconds."""

    written: datetime
    is_running: bool
    broker_is_up: bool
    rest_seconds: float
    entrants: dict[str, EntrantStatus]


class MindVersion(LazyModel):
    """One start of an entrant's mind. It played the pairings up to the next version's first."""

    instance: str
    """As its hello gave it."""
    started: datetime
    first_series: int
    departures: int = 0
