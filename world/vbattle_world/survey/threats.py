# build: core
"""The harm that a team expects in each cell, in HP a tick."""

from vbattle_core.language import Array, Record
from vbattle_schemas import codes
from vbattle_world.hexgrid.occupancy import cells_in_sight
from vbattle_world.hexgrid.terrain import HEIGHT_BONUS, TerrainStats, levels_above, terrain_at
from vbattle_world.setup.warrior_stats import Action, WarriorStats
from vbattle_world.views.knowledge import Knowledge, step_ticks

_LUNGE = 5  # How many steps away an enemy is feared, where it cannot yet strike.
_MEMORY = 100  # The age in ticks at which a ghost counts for half.


class ThreatMap(Record):
    """The threat at each spot, and room to work out one enemy's share of it."""

    knowledge: Knowledge
    rates: Array[float]
    own: Array[float]  # What the enemy that is being added could do to each spot,
    touched: Array[int]  # and which spots those are.
    steps: Array[int]


def damage_per_tick(attack: Action) -> float:
    """The HP a tick that an attack does on level ground."""
    return attack.hp_damage * (attack.chance * 1e-9) / (attack.ap + attack.recovery)


def terrain_hit_factor(attacker: TerrainStats, target: TerrainStats) -> float:
    """What the ground multiplies a hit chance by."""
    height = 1 + HEIGHT_BONUS / codes.WHOLE * levels_above(attacker, target)
    return height * (attacker.footing * 1e-9) * (target.exposure * 1e-9)


def map_known_threats(threats: ThreatMap, team: int) -> None:
    """Start afresh, with the hazards and every living enemy that has been seen."""
    knowledge = threats.knowledge
    for spot in range(len(threats.rates)):
        stats = terrain_at(knowledge.terrain, spot)
        threats.rates[spot] = stats.hazard_hp / stats.hazard_every if stats.hazard_every else 0.0
    for foe in knowledge.fighters:
        if foe.team != team and foe.hp > 0:
            age = 0 if foe.seen else knowledge.tick - foe.lost_at
            add_threat(threats, foe.stats, foe.spot, _MEMORY / (_MEMORY + age))


def add_threat(threats: ThreatMap, stats: WarriorStats, start: int, weight: float) -> None:
    """That of one enemy, who stands at `start` with this likelihood."""
    terrain, found = threats.knowledge.terrain, threats.knowledge.scenario.found
    best = 0.0
    for attack in stats.actions:
        if attack.kind == codes.OFFENSIVE:
            best = max(best, damage_per_tick(attack))
    threats.touched.clear()
    _walk(threats, stats, start, best)
    for attack in stats.actions:
        if attack.kind == codes.OFFENSIVE:
            in_reach = cells_in_sight(terrain, start, attack.near, attack.far, found)
            for spot in in_reach:
                _raise(threats, spot, damage_per_tick(attack))
    for spot in threats.touched:
        factor = terrain_hit_factor(terrain_at(terrain, start), terrain_at(terrain, spot))
        threats.rates[spot] += weight * threats.own[spot] * factor
        threats.own[spot] = 0


def _walk(threats: ThreatMap, stats: WarriorStats, start: int, rate: float) -> None:
    """Threaten the spots that it could soon walk to, and the farther the less."""
    _raise(threats, start, rate)
    threats.steps[start] = 0
    index = 0
    while index < len(threats.touched) and threats.steps[threats.touched[index]] < _LUNGE:
        spot = threats.touched[index]
        index += 1
        for step in threats.knowledge.grid.steps:
            beside = spot + step
            if threats.own[beside] == 0 and step_ticks(threats.knowledge, stats, beside):
                threats.steps[beside] = threats.steps[spot] + 1
                _raise(threats, beside, rate * (1 - threats.steps[beside] / (_LUNGE + 1)))


def _raise(threats: ThreatMap, spot: int, rate: float) -> None:
    if rate > threats.own[spot]:
        if threats.own[spot] == 0:
            threats.touched.append(spot)
        threats.own[spot] = rate
