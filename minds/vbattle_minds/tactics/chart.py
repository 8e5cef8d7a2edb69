"""What the warriors of one mind work out together in one battle, from their team's knowledge.

All that takes a pass over the whole field is done here, seldom and for everyone, so that a
decision costs the same in a battle of any size.
"""

from array import array

from vbattle_minds.tactics.kit import Kit, expected_damage
from vbattle_minds.tactics.trail import Trail, tolls_of
from vbattle_schemas import codes
from vbattle_world.hexgrid.ground import Soil
from vbattle_world.setup.stage import Cause
from vbattle_world.views.fighter import Fighter
from vbattle_world.views.outlook import Bout

_MOST_NOTED = 200  # In a battle of more warriors than this, notes would swamp the replay.
_SEARCHLIGHT = 5  # How far around itself a searcher counts the ground as searched.


def _advantage_of(soil: Soil) -> float:
    """How much better it is to fight from a terrain than from a plain: about 0.3 for a wood."""
    if soil.hazard_every:
        return -10
    return (soil.footing - soil.exposure) * 1e-9 + 0.2 * min(soil.height, 3)


def chart_of(bout: Bout) -> "Chart":
    if Chart not in bout.scratch:
        bout.scratch[Chart] = Chart(bout)
    chart: Chart = bout.scratch[Chart]
    return chart


class Chart:
    def __init__(self, bout: Bout) -> None:
        knowledge = bout.knowledge
        seats = len(knowledge.fighters)
        size = knowledge.grid.size if knowledge.has_map else 1
        self.bout = bout
        self.knowledge = knowledge
        self.kits = tuple([Kit(profile) for profile in bout.cause.profiles])
        self.noting = bout.notes is not None and seats <= _MOST_NOTED
        self.claims = array("i", [0]) * size  # The tick on which a friend will step into a spot.
        soils = knowledge.ground.soils if knowledge.has_map else ()
        self._advantages = array("d", [_advantage_of(soil) for soil in soils] or [0])
        self._hazardous = array("b", [soil.hazard_every > 0 for soil in soils] or [False])
        self.in_place = array("b", [0]) * size
        for spot in bout.cause.place:
            self.in_place[spot] = True

        self.doom = array("d", [0]) * seats  # The damage expected of the attacks declared on each.
        self.peril = array("d", [0]) * seats  # The part that a defence declared now would meet.
        self._threatened = array("i", [0]) * seats  # The first `_threats` have some doom.
        self._threats = 0
        self.tick = codes.NOBODY  # When it was last brought up to date.

        # From the last survey.
        self.contact = False  # The trails lead to enemies in sight, and not to a guess.
        self.escorts = 0  # Friends who are there to fight: neither healers nor leaders.
        # Enemies in sight from the front, and friends from the back.
        self._roll = array("i", [0]) * seats
        self._foes = self._friends = self._leads = self._edition = self._survey_due = 0
        self._sources = array("i", [0]) * size
        self._searched = array("i", [codes.NOBODY]) * size  # When each spot was last looked at.
        self._search_began = 0
        self._zones: dict[int, tuple[int, ...]] = {}
        self._trails: list[Trail | None] = [None] * len(self.kits)
        self._trails_by_tolls: dict[tuple[int, ...], Trail] = {}

    def kit(self, fighter: Fighter) -> Kit:
        return self.kits[fighter.profile.index]

    def advantage(self, spot: int) -> float:
        return self._advantages[self.knowledge.ground.terrain[spot]]

    def is_hazard(self, spot: int) -> bool:
        return self._hazardous[self.knowledge.ground.terrain[spot]] != 0

    def catch_up(self) -> None:
        self.tick = self.knowledge.tick
        if self.tick >= self._survey_due:
            self._survey()

    def tally(self, friends_too: bool) -> None:
        """Add up the attacks that enemies have declared, and perhaps those of friends."""
        fighters = self.knowledge.fighters
        for index in range(self._threats):
            self.doom[self._threatened[index]] = self.peril[self._threatened[index]] = 0
        self._threats = 0
        for index in range(self._foes):
            self._count_attack(fighters[self._roll[index]], True)
        for index in range(self._friends if friends_too else 0):
            self._count_attack(fighters[self._roll[len(self._roll) - 1 - index]], False)

    def expect(self, seat: int, damage: float) -> None:
        """Add to a warrior's doom."""
        if damage and not self.doom[seat]:
            self._threatened[self._threats] = seat
            self._threats += 1
        self.doom[seat] += damage

    def trail(self, me: Fighter) -> Trail:
        """The trail for a warrior's kind, good for its spot and for all that are nearer."""
        trail = self._trails[me.profile.index]
        if trail is None:
            trail = self._new_trail(me)
        if trail.edition != self._edition:
            trail.edition = self._edition
            trail.lay(self._sources, self._leads, self._friends)
        trail.spread_to(me.spot)
        return trail

    def search_around(self, me: Fighter) -> None:
        knowledge = self.knowledge
        far = min(knowledge.stage.sight, _SEARCHLIGHT)
        count = knowledge.crowd.find(knowledge.ground.sight, me.spot, codes.AT_CELL, 0, 1, far)
        for index in range(count):
            self._searched[knowledge.found[index]] = knowledge.tick
        self._searched[me.spot] = knowledge.tick

    def search_afresh(self) -> None:
        """Forget where it has searched, as all that can be reached has been."""
        self._search_began = self.knowledge.tick

    def _survey(self) -> None:
        """Every few ticks, count heads and settle where the trails are to lead."""
        knowledge = self.knowledge
        self._edition += 1
        self._foes = self._friends = self.escorts = self._leads = 0
        team = self.bout.cause.team
        for fighter in knowledge.fighters:
            if fighter.seen and fighter.team == team:
                self._friends += 1
                self._roll[len(self._roll) - self._friends] = fighter.id
                self.escorts += 0 if fighter.leader or self.kit(fighter).nurses else 1
            elif fighter.seen:
                self._roll[self._foes] = fighter.id
                self._foes += 1
                self._lead_to(fighter.spot)
        # The fronts of large armies shift slowly, and their trails are dear.
        self._survey_due = knowledge.tick + min(3 + self._friends // 16, 20)
        self.contact = self._foes > 0
        if knowledge.has_map and not self.contact:
            self._guess()

    def _count_attack(self, fighter: Fighter, hostile: bool) -> None:
        if fighter.aim_seat == codes.NOBODY or not fighter.seen or fighter.verb < 0:
            return
        damage = expected_damage(fighter.profile.actions[fighter.verb])
        self.expect(fighter.aim_seat, damage)
        if hostile:
            guard = self.kit(self.knowledge.fighters[fighter.aim_seat]).guard
            if guard is not None and fighter.due - self.tick <= guard.ap:
                self.peril[fighter.aim_seat] += damage

    def _guess(self) -> None:
        """Try where an enemy was last seen, is going or came from, and then everywhere."""
        knowledge = self.knowledge
        for ghost in knowledge.fighters:
            if ghost.hp > 0 and not ghost.seen and self._searched[ghost.spot] < ghost.lost_at:
                self._lead_to(ghost.spot)
        if self._leads:
            return
        for cause in knowledge.stage.causes:
            if cause.team != self.bout.cause.team:
                for spot in cause.place or self._zone_of(cause):
                    if self._searched[spot] < self._search_began and self._is_open(spot):
                        self._lead_to(spot)
        if self._leads:
            return
        for spot in range(knowledge.grid.size):
            if self._searched[spot] < self._search_began and self._is_open(spot):
                self._lead_to(spot)

    def _zone_of(self, cause: Cause) -> tuple[int, ...]:
        if cause.side not in self._zones:
            stage = self.knowledge.stage
            unit = stage.setup.units[stage.setup.sides[cause.side].unit - len(stage.setup.seats)]
            self._zones[cause.side] = stage.place(unit.zone)
        return self._zones[cause.side]

    def _is_open(self, spot: int) -> bool:
        terrain = self.knowledge.ground.terrain[spot]
        for profile in self.bout.cause.profiles:  # noqa: SIM110 - Cython makes a closure of any().
            if profile.gait.ticks[terrain]:
                return True
        return False

    def _lead_to(self, spot: int) -> None:
        if self._leads < len(self._sources):
            self._sources[self._leads] = spot
            self._leads += 1

    def _new_trail(self, me: Fighter) -> Trail:
        tolls = tolls_of(me.profile, self.knowledge.ground)
        if tolls not in self._trails_by_tolls:
            self._trails_by_tolls[tolls] = Trail(self.knowledge, me.team, tolls)
        self._trails[me.profile.index] = self._trails_by_tolls[tolls]
        return self._trails_by_tolls[tolls]
