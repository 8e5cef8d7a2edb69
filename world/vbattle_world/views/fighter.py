# cython: boundscheck=True, nonecheck=True
"""What can be perceived of one warrior."""

from vbattle_schemas import codes
from vbattle_schemas.events import CONDITIONS
from vbattle_schemas.fields import Cell
from vbattle_schemas.files.warrior import Warrior
from vbattle_world.setup.profile import Action, Profile
from vbattle_world.setup.stage import Stage


class Fighter:
    """A warrior in a battle. The engine updates it in place, so `copy.copy` one to keep it."""

    def __init__(self, stage: Stage, seat: int) -> None:
        description = stage.setup.seats[seat]
        cause = stage.causes[description.side]
        self.stage = stage
        self.id = seat
        self.name = description.name
        self.side = cause.side
        self.team = cause.team
        self.unit = description.unit
        self.leader = description.leader
        self.profile: Profile = cause.profiles[description.profiles[0]]
        self.clear()

    def clear(self) -> None:
        self.known = False  # It has been seen in this battle.
        self.seen = False  # It is alive, and in sight now.
        self.lost_at = 0  # When it went out of sight.
        self.hp = self.ep = self.flags = self.since = self.due = 0
        self.spot = self.aim_seat = self.aim_spot = codes.NOBODY
        self.verb = codes.FREE
        self.last_verb = codes.WAIT  # While it is recovering, the action that it recovers from.
        self.boost: Action | None = None
        self.boost_until = 0

    def copy_from(self, other: "Fighter") -> None:
        self.known = True
        self.seen = other.hp > 0
        self.hp = other.hp
        self.ep = other.ep
        self.flags = other.flags
        self.spot = other.spot
        self.verb = other.verb
        self.aim_seat = other.aim_seat
        self.aim_spot = other.aim_spot
        self.since = other.since
        self.due = other.due
        self.last_verb = other.last_verb
        self.boost_until = other.boost_until
        if self.profile is not other.profile or self.boost is not other.boost:
            self._equip_like(other)

    def _equip_like(self, other: "Fighter") -> None:
        self.profile, self.boost = other.profile, other.boost

    def action(self) -> Action | None:
        """What it has declared, unless it is free, stunned or recovering."""
        return self.profile.actions[self.verb] if self.verb >= 0 else None

    def can_cancel(self, verb: str, tick: int) -> bool:
        """Whether it is in a recovery that this action would cut short on this tick."""
        if self.verb != codes.RECOVERING:
            return False
        last = self.profile.actions[self.last_verb]
        open_now = last.window_start <= tick - self.since <= last.window_end
        return open_now and verb in last.cancel_into

    def boost_at(self, tick: int) -> Action | None:
        return self.boost if tick <= self.boost_until else None

    @property
    def warrior(self) -> Warrior:
        """Its file: its greatest `hp` and `ep`, its `actions`, and the rest."""
        return self.profile.warrior

    @property
    def max_hp(self) -> int:
        return self.profile.hp

    @property
    def max_ep(self) -> int:
        return self.profile.ep

    @property
    def faction(self) -> str:
        return self.stage.causes[self.side].faction

    @property
    def alive(self) -> bool:
        return self.hp > 0

    @property
    def cell(self) -> Cell | None:
        return self.stage.grid.cell(self.spot) if self.stage.has_map else None

    @property
    def states(self) -> frozenset[str]:
        names = self.profile.state_names
        return frozenset([names[bit] for bit in range(len(names)) if self.flags >> bit & 1])

    @property
    def doing(self) -> str | None:
        """Until tick `due`: an action, "stunned" or "recovering". None if it is deciding."""
        if self.verb < 0:
            return CONDITIONS.get(self.verb)
        return self.profile.actions[self.verb].name

    @property
    def recovering_from(self) -> str | None:
        """The action that it completed at tick `since`, if it is recovering."""
        recovering = self.verb == codes.RECOVERING
        return self.profile.actions[self.last_verb].name if recovering else None

    @property
    def target(self) -> int | None:
        """The id of the warrior that its action is aimed at."""
        return None if self.aim_seat == codes.NOBODY else self.aim_seat

    def __copy__(self) -> "Fighter":
        twin = Fighter(self.stage, self.id)
        twin.copy_from(self)
        twin.known, twin.seen, twin.lost_at = self.known, self.seen, self.lost_at
        return twin

    def __deepcopy__(self, memo: object) -> "Fighter":
        return self.__copy__()

    def __repr__(self) -> str:
        return f"<{self.name} #{self.id} of {self.faction}: {self.hp} HP, {self.ep} EP>"
