"""The harm that a team expects in each cell, in HP a tick."""

from array import array

from vbattle_schemas import codes
from vbattle_world.hexgrid.ground import Soil
from vbattle_world.setup.profile import Action, Profile
from vbattle_world.views.knowledge import Knowledge

_LUNGE = 5  # How many steps away an enemy is feared, where it cannot yet strike.
_MEMORY = 100  # The age in ticks at which a ghost counts for half.
_MOST_HIDEOUTS = 48


def pace(attack: Action) -> float:
    """The HP a tick that an attack does on level ground."""
    return attack.hp_damage * (attack.chance * 1e-9) / (attack.ap + attack.recovery)


def edge(attacker: Soil, target: Soil) -> float:
    """What the ground multiplies a hit chance by."""
    height = 1 + 0.1 * max(-5, min(attacker.height - target.height, 5))
    return height * (attacker.footing * 1e-9) * (target.exposure * 1e-9)


class Threats:
    def __init__(self, knowledge: Knowledge, team: int) -> None:
        size = knowledge.grid.size
        self._knowledge, self._team = knowledge, team
        self.rates = array("d", [0.0]) * size
        # What the enemy that is being added could do to each spot, and which spots those are.
        self._own = array("d", [0.0]) * size
        self._touched = array("i", [0]) * size
        self._count = 0
        self._steps = array("i", [0]) * size

    def reckon(self, hideouts: tuple[int, ...]) -> None:
        """Work out `rates` afresh. Enemies that have never been seen are among the hideouts."""
        knowledge = self._knowledge
        for spot in range(knowledge.grid.size):
            soil = knowledge.ground.soil(spot)
            self.rates[spot] = soil.hazard_hp / soil.hazard_every if soil.hazard_every else 0.0
        for foe in knowledge.fighters:
            if foe.team != self._team and foe.hp > 0:
                age = 0 if foe.seen else knowledge.tick - foe.lost_at
                self._add(foe.profile, foe.spot, _MEMORY / (_MEMORY + age))
        hidden = [spot for spot in hideouts if not self._is_watched(spot)]
        hidden = hidden[:: 1 + len(hidden) // _MOST_HIDEOUTS]
        for profile, count in self._unseen().items() if hidden else ():
            for spot in hidden:
                self._add(profile, spot, count / len(hidden))

    def _is_watched(self, spot: int) -> bool:
        knowledge = self._knowledge
        if knowledge.crowd.occupant[spot] != codes.NOBODY:
            return True
        sight, far = knowledge.ground.sight, knowledge.stage.sight
        return knowledge.crowd.any_in_sight(sight, spot, codes.AT_ALLY, self._team, far)

    def _unseen(self) -> dict[Profile, float]:
        """How many of each kind of enemy are expected, by the rosters, never to have been seen."""
        stage = self._knowledge.stage
        counts: dict[Profile, float] = {}
        for foe in self._knowledge.fighters:
            seat = stage.setup.seats[foe.id]
            if foe.team != self._team and not foe.known and not seat.reserve:
                for index in seat.profiles:
                    profile = stage.causes[foe.side].profiles[index]
                    counts[profile] = counts.get(profile, 0) + 1 / len(seat.profiles)
        return counts

    def _add(self, profile: Profile, start: int, weight: float) -> None:
        knowledge = self._knowledge
        best = 0.0
        for attack in profile.actions:
            if attack.kind == codes.OFFENSIVE:
                best = max(best, pace(attack))
        self._count = 0
        self._walk(profile, start, best)
        sight = knowledge.ground.sight
        for attack in profile.actions:
            if attack.kind == codes.OFFENSIVE:
                near, far, rate = attack.near, attack.far, pace(attack)
                for index in range(knowledge.crowd.find(sight, start, codes.AT_CELL, 0, near, far)):
                    self._raise(knowledge.found[index], rate)
        stand = knowledge.ground.soil(start)
        for index in range(self._count):
            spot = self._touched[index]
            self.rates[spot] += weight * self._own[spot] * edge(stand, knowledge.ground.soil(spot))
            self._own[spot] = 0

    def _walk(self, profile: Profile, start: int, rate: float) -> None:
        """Threaten the spots that it could soon walk to, and the farther the less."""
        knowledge = self._knowledge
        self._raise(start, rate)
        self._steps[start] = 0
        index = 0
        while index < self._count and self._steps[self._touched[index]] < _LUNGE:
            spot = self._touched[index]
            index += 1
            for direction in range(6):
                step = spot + knowledge.grid.steps[direction]
                if self._own[step] == 0 and profile.gait.ticks[knowledge.ground.terrain[step]]:
                    self._steps[step] = self._steps[spot] + 1
                    self._raise(step, rate * (1 - self._steps[step] / (_LUNGE + 1)))

    def _raise(self, spot: int, rate: float) -> None:
        if rate > self._own[spot]:
            if self._own[spot] == 0:
                self._touched[self._count] = spot
                self._count += 1
            self._own[spot] = rate
