# build: core
"""A breadth-first search over the cells of a map, in the rules' own `queue`."""

from vbattle_engine.rule_tables import RuleTables
from vbattle_world.hexgrid.grid import is_cell


def start_flood(rules: RuleTables, spot: int) -> None:
    """Forget the last search, and queue one spot."""
    for reached in rules.queue:
        rules.queued[reached] = False
    rules.queue.clear()
    rules.queue.append(spot)
    rules.queued[spot] = True


def flood_from(rules: RuleTables, spot: int) -> None:
    """Queue the cells around a spot that have not been reached."""
    for step in rules.scenario.grid.steps:
        if is_cell(rules.scenario.grid, spot + step) and not rules.queued[spot + step]:
            rules.queued[spot + step] = True
            rules.queue.append(spot + step)
