"""The viewers of a run, and the pace that they have asked for."""

from collections.abc import Callable
from time import monotonic
from typing import NamedTuple

from vbattle_schemas.messages import live


class _Lease(NamedTuple):
    """One viewer's registration, which expires unless the viewer renews it."""

    until: float
    controls: bool


class ViewerLeases:
    """The record of who is watching and controlling a run. Its user locks and waits."""

    def __init__(self, clock: Callable[[], float] = monotonic, rate: float | None = None) -> None:
        """`rate` is that of the tournament's real-time clock, which viewers can only slow."""
        self.rate = rate
        self.watchable_speed = rate or live.WATCHABLE_SPEED
        self.paused = False
        self.pause_lapsed = False
        """Whether the last pause ended for want of a controller, with no pace set since."""
        self.steps = 0
        self.wants_snapshot = False
        self.wanted_battle: int | None = None
        self.opening_speed: float | None = None
        """The speed until the first controller comes."""
        self.idle_speed: float | None = None
        """The speed whenever there is no controller."""
        self._chosen_speed: float | None = self.watchable_speed
        self._clock = clock
        self._leases: dict[str, _Lease] = {}

    @property
    def viewers(self) -> int:
        return len(self._leases)

    @property
    def controllers(self) -> int:
        return sum(lease.controls for lease in self._leases.values())

    @property
    def speed(self) -> float | None:
        """The pace in ticks a second, or None for full speed."""
        speed = self._chosen_speed if self.controllers else self.opening_speed or self.idle_speed
        return min(speed or self.rate, self.rate) if self.rate and self.viewers else speed

    @property
    def speed_limit(self) -> float | None:
        """The speed to hold a battle to. None if it is paused, or if its own clock paces it."""
        return None if self.paused or self.speed == self.rate else self.speed

    @property
    def is_paced(self) -> bool:
        """Whether the run is paused or below full speed."""
        return self.paused or self.speed is not None

    def apply(self, request: live.FromViewer) -> None:
        """Act on a viewer's request, and renew that viewer's lease."""
        earlier = self._leases.pop(request.viewer, None)
        controls = earlier is not None and earlier.controls
        match request:
            case live.Watch():
                controls = request.control
            case live.AskSnapshot():
                self.wants_snapshot = True
                if request.number is not None:
                    self.wanted_battle = request.number
            case live.Pace():
                controls, self.pause_lapsed = True, False
                self._chosen_speed, self.paused, self.steps = request.speed, request.paused, 0
            case live.Step():
                controls, self.pause_lapsed = True, False
                self.steps += self.paused
                self.paused = True
        if controls:
            self.opening_speed = None
        if not isinstance(request, live.Leave):
            self._leases[request.viewer] = _Lease(self._clock() + live.LEASE_SECONDS, controls)
        self.expire()

    def expire(self) -> None:
        """Drop the viewers whose leases have run out. With no controller left, reset the pace."""
        now = self._clock()
        self._leases = {name: lease for name, lease in self._leases.items() if lease.until > now}
        if not self.controllers:
            self.pause_lapsed |= self.paused
            self._chosen_speed, self.paused, self.steps = self.watchable_speed, False, 0
