# build: core
"""What the warriors of one mind work out together in one battle, from their team's knowledge.

All that takes a pass over the whole field is done here, seldom and for everyone, so that a
decision costs the same in a battle of any size.
"""

from vbattle_core.language import Array, Byte, Long, Pool, Record, inline
from vbattle_minds.tactics.capabilities import Capabilities, WarriorCapabilities, expected_damage
from vbattle_minds.tactics.flow_field import (
    FlowField,
    allocate_trail,
    find_tolls,
    lay_trail,
    spread_to,
)
from vbattle_schemas import codes
from vbattle_world.hexgrid.occupancy import cells_in_sight
from vbattle_world.views.knowledge import FighterRecord, Knowledge, step_ticks
from vbattle_world.views.records import BoutRecord

_SEARCHLIGHT = 5  # How far around itself a searcher counts the ground as searched.


class TeamCache(Record):
    """One bout's."""

    bout: BoutRecord
    knowledge: Knowledge
    capabilities: Capabilities
    in_place: Array[bool]  # Whether each spot is in the place of the side's objective.
    pool: Pool
    serial: Long  # That of the bout, when it was last cleared.
    tick: int  # When it was last brought up to date.
    claims: Array[int]  # The tick on which a friend will step into a spot.
    doom: Array[float]  # The damage expected of the attacks declared on each warrior,
    peril: Array[float]  # and the part that a defence declared now would meet.
    threatened: Array[int]  # Those who have some doom.
    # From the last survey.
    contact: bool  # The trails lead to enemies in sight, and not to a guess.
    escorts: int  # Friends who are there to fight: neither healers nor leaders.
    foes: Array[int]  # In sight.
    friends: Array[int]
    sources: Array[int]  # Where the trails lead.
    edition: int
    survey_due: int
    searched: Array[int]  # One more than the tick on which each spot was last looked at, or 0.
    has_searched: bool
    search_began: int
    trails: Array[FlowField]  # The first `trails_in_use` belong to this battle.
    trails_in_use: int
    trail_of: Array[FlowField | None]  # By profile.
    spare_tolls: Array[Byte]


def allocate_cache(
    cache: TeamCache, bout: BoutRecord, capabilities: Capabilities, pool: Pool
) -> None:
    knowledge, profiles = bout.knowledge, len(capabilities.kits)
    seats, size = len(knowledge.fighters), knowledge.grid.size if knowledge.has_map else 0
    cache.bout, cache.knowledge = bout, knowledge
    cache.capabilities, cache.pool = capabilities, pool
    cache.in_place = capabilities.in_place[bout.side.side]
    cache.claims.allocate(pool, size)
    cache.searched.allocate(pool, size)
    cache.sources.allocate(pool, size)
    cache.doom.allocate(pool, seats)
    cache.peril.allocate(pool, seats)
    cache.threatened.allocate(pool, seats)
    cache.threatened.clear()
    cache.foes.allocate(pool, seats)
    cache.friends.allocate(pool, seats)
    cache.trails.allocate(pool, profiles)
    cache.trail_of.allocate(pool, profiles)
    cache.spare_tolls.allocate(pool, len(capabilities.tolls))


@inline
def kit_of(cache: TeamCache, fighter: FighterRecord) -> WarriorCapabilities:
    return cache.capabilities.kits[fighter.stats.profile]


@inline
def advantage_at(cache: TeamCache, spot: int) -> float:
    return cache.capabilities.advantages[cache.knowledge.terrain.kinds[spot]]


@inline
def catch_up(cache: TeamCache) -> bool:
    """Bring it up to date. Returns whether this is a new tick."""
    if cache.serial != cache.bout.serial:
        _clear(cache)
    if cache.tick == cache.knowledge.tick:
        return False
    cache.tick = cache.knowledge.tick
    if cache.tick >= cache.survey_due:
        _survey(cache)
    return True


def tally_attacks(cache: TeamCache, friends_too: bool) -> None:
    """Add up the attacks that enemies have declared, and perhaps those of friends."""
    _forget_attacks(cache)
    for seat in cache.foes:
        _count_attack(cache, cache.knowledge.fighters[seat], True)
    for seat in cache.friends[: len(cache.friends) if friends_too else 0]:
        _count_attack(cache, cache.knowledge.fighters[seat], False)


@inline
def expect_damage(cache: TeamCache, seat: int, damage: float) -> None:
    """Add to a warrior's doom."""
    if damage and not cache.doom[seat]:
        cache.threatened.append(seat)
    cache.doom[seat] += damage


def trail_for(cache: TeamCache, me: FighterRecord) -> FlowField | None:
    """The trail for a warrior's kind, good for its spot and for all that are nearer."""
    trail = cache.trail_of[me.stats.profile]
    if trail is None:
        trail = _assign_trail(cache, me)
        if trail is None:  # There was no memory for one.
            return None
    if trail.edition != cache.edition:
        trail.edition = cache.edition
        lay_trail(trail, cache.sources, me.team, len(cache.friends))
    spread_to(trail, me.spot)
    return trail


def search_around(cache: TeamCache, me: FighterRecord) -> None:
    scenario = cache.knowledge.scenario
    far = min(scenario.sight, _SEARCHLIGHT)
    found = cells_in_sight(cache.knowledge.terrain, me.spot, 1, far, scenario.found)
    for spot in found:
        cache.searched[spot] = cache.tick + 1
    cache.searched[me.spot] = cache.tick + 1
    cache.has_searched = True


def _clear(cache: TeamCache) -> None:
    cache.serial, cache.tick = cache.bout.serial, codes.NO_TICK
    cache.edition = cache.survey_due = cache.search_began = cache.trails_in_use = 0
    cache.claims.zero()
    cache.trail_of.zero()
    _forget_attacks(cache)
    if cache.has_searched:
        cache.has_searched = False
        cache.searched.zero()


def _forget_attacks(cache: TeamCache) -> None:
    for seat in cache.threatened:
        cache.doom[seat] = cache.peril[seat] = 0
    cache.threatened.clear()


def _survey(cache: TeamCache) -> None:
    """Every few ticks, count heads and settle where the trails are to lead."""
    team, has_map = cache.bout.side.team, cache.knowledge.has_map
    cache.edition += 1
    cache.escorts = 0
    cache.foes.clear()
    cache.friends.clear()
    cache.sources.clear()
    for fighter in cache.knowledge.fighters:
        if fighter.seen and fighter.team == team:
            cache.friends.append(fighter.id)
            cache.escorts += 0 if fighter.leader or kit_of(cache, fighter).nurses else 1
        elif fighter.seen:
            cache.foes.append(fighter.id)
            _lead_to(cache, fighter.spot)
    # The fronts of large armies shift slowly, and their trails are dear.
    cache.survey_due = cache.tick + min(3 + len(cache.friends) // 16, 20)
    cache.contact = len(cache.foes) > 0
    if has_map and not cache.contact:
        _guess(cache)


@inline
def _count_attack(cache: TeamCache, fighter: FighterRecord, hostile: bool) -> None:
    if fighter.target == codes.NOBODY or not fighter.seen or fighter.verb < 0:
        return
    damage = expected_damage(fighter.stats.actions[fighter.verb])
    expect_damage(cache, fighter.target, damage)
    if hostile:
        guard = kit_of(cache, cache.knowledge.fighters[fighter.target]).guard
        if guard is not None and fighter.due - cache.tick <= guard.ap:
            cache.peril[fighter.target] += damage


def _guess(cache: TeamCache) -> None:
    """Try where an enemy was last seen, is going or came from, and then everywhere."""
    knowledge = cache.knowledge
    for ghost in knowledge.fighters:
        if ghost.hp > 0 and not ghost.seen and cache.searched[ghost.spot] <= ghost.lost_at:
            _lead_to(cache, ghost.spot)
    if len(cache.sources):
        return
    for side in knowledge.scenario.sides:
        haunt = side.place if len(side.place) else side.zone
        for spot in haunt[: len(haunt) if side.team != cache.bout.side.team else 0]:
            _lead_to_if_unsearched(cache, spot)
    for spot in range(0 if len(cache.sources) else knowledge.grid.size):
        _lead_to_if_unsearched(cache, spot)


def _lead_to_if_unsearched(cache: TeamCache, spot: int) -> None:
    if cache.searched[spot] > cache.search_began:
        return
    for stats in cache.bout.side.stats:
        if step_ticks(cache.knowledge, stats, spot):
            _lead_to(cache, spot)
            return


@inline
def _lead_to(cache: TeamCache, spot: int) -> None:
    if cache.sources.room():
        cache.sources.append(spot)


def _assign_trail(cache: TeamCache, me: FighterRecord) -> FlowField | None:
    """Walkers with the same tolls share one."""
    tolls = cache.spare_tolls
    find_tolls(tolls, cache.capabilities.tolls, me.stats, cache.knowledge.terrain)
    for trail in cache.trails[: cache.trails_in_use]:
        if _has_tolls(trail, tolls):
            cache.trail_of[me.stats.profile] = trail
            return trail
    trail = cache.trails[cache.trails_in_use]
    if not len(trail.costs) and not allocate_trail(trail, cache.knowledge, cache.pool):
        return None
    trail.has_starting_entries = trail.has_starting_entries and _has_tolls(trail, tolls)
    trail.tolls.copy_from(tolls)
    trail.edition = 0
    cache.trails_in_use += 1
    cache.trail_of[me.stats.profile] = trail
    return trail


def _has_tolls(trail: FlowField, tolls: Array[Byte]) -> bool:
    for kind in range(len(tolls)):
        if trail.tolls[kind] != tolls[kind]:
            return False
    return True
