# build: core
"""What a fencer makes of each kind of warrior, worked out once from its actions."""

from vbattle_core.language import Array, Pool, Record, empty_array
from vbattle_schemas import codes
from vbattle_world.setup.scenario import Scenario
from vbattle_world.setup.warrior_stats import WarriorStats


class ActionWorth(Record):
    chance: float  # To hit, or to block.
    stops: float  # The share of a blow's damage that a defence is expected to stop.
    ticks: float  # What it takes, with as much of the rest that it will cost as the fencer counts.


class Style(Record):
    """One profile."""

    pace: float  # The HP that it can take from an enemy per tick, with the rests that that costs.
    breath: float  # The ticks of rest that one EP costs.
    quickest_attack: int
    cheapest_attack: int
    actions: Array[ActionWorth]


def styles_of(scenario: Scenario, thrift: float, pool: Pool) -> Array[Style]:
    """One for each profile."""
    profiles = scenario.sides[0].stats
    styles: Array[Style] = empty_array()
    styles.allocate(pool, len(profiles))
    for stats in profiles:
        styles[stats.profile].actions.allocate(pool, len(stats.actions))
        _read_style(styles[stats.profile], stats, thrift)
    return styles


def _read_style(style: Style, stats: WarriorStats, thrift: float) -> None:
    style.breath = stats.actions[codes.REST].ap / stats.recover
    style.quickest_attack = style.cheapest_attack = codes.NEVER
    for action in stats.actions:
        worth = style.actions[action.verb]
        worth.chance = action.chance / codes.WHOLE
        worth.stops = worth.chance * (1 - action.passes / codes.WHOLE)
        worth.ticks = action.ap + action.recovery + thrift * action.cost * style.breath
        if action.kind == codes.OFFENSIVE:
            ticks = action.ap + action.recovery + action.cost * style.breath
            style.pace = max(style.pace, action.hp_damage * worth.chance / ticks)
            style.quickest_attack = min(style.quickest_attack, action.ap)
            style.cheapest_attack = min(style.cheapest_attack, action.cost)
