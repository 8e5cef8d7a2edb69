"""Drawing a unit up in two ranks: those who fight hand to hand in front, and the rest behind."""

import math

from vbattle_minds.tactics.options import CaptainOptions
from vbattle_minds.tactics.policy import assessment_of
from vbattle_world.hexgrid.compiled_map import CompiledMap
from vbattle_world.views.fighter import Fighter
from vbattle_world.views.orders import Order
from vbattle_world.views.unit_view import UnitView

_ROW_HEIGHT = math.sqrt(3) / 2

Element = tuple[int, list[Fighter]]
"""One who answers directly to a commander, unit or warrior: its id, and its living warriors."""


def point(grid: CompiledMap, spot: int) -> complex:
    q, r = grid.axial(spot)
    return complex(q + r / 2, r * _ROW_HEIGHT)


def form_up(view: UnitView, centre: int, facing: int, options: CaptainOptions) -> list[Order]:
    """Orders to hold a line through one spot that faces another, with nobody crossing over."""
    grid = view.knowledge.map
    origin = point(grid, centre)
    ahead = point(grid, facing) - origin
    if not ahead:
        return [Order("hold", grid.cell(centre))]
    ahead /= math.sqrt(ahead.real * ahead.real + ahead.imag * ahead.imag)

    def across(element: Element) -> float:
        mean = sum([point(grid, each.spot) for each in element[1]]) / len(element[1])
        return (mean * ahead.conjugate()).imag + view.dice.random() * 1e-3

    orders = []
    for behind, rank in enumerate([rank for rank in _ranks(view) if rank]):
        strength = sum([len(warriors) for _, warriors in rank])
        frontage = min(strength, math.sqrt(options.breadth * strength))
        placed = 0
        for actor, warriors in sorted(rank, key=across):
            offset = ((placed + len(warriors) / 2) / strength - 0.5) * frontage
            placed += len(warriors)
            spot = _spot_at(
                view, centre, ahead * complex(-behind * options.depth, offset), warriors[0]
            )
            orders.append(Order("hold", grid.cell(spot), to=actor))
    return orders


def _ranks(view: UnitView) -> tuple[list[Element], list[Element]]:
    roles = assessment_of(view.knowledge.compiled).roles
    elements = [(each.id, [each]) for each in view.unit.members if each.unit == view.id]
    elements += [(unit.id, members) for unit in view.unit.units if (members := unit.members)]
    ranks: tuple[list[Element], list[Element]] = ([], [])
    for actor, warriors in elements:
        line = sum([roles[each.profile] == "line" for each in warriors])
        ranks[2 * line < len(warriors)].append((actor, warriors))
    return ranks


def _spot_at(view: UnitView, centre: int, offset: complex, walker: Fighter) -> int:
    """The spot at an offset from the centre, or the centre itself if nobody should stand there."""
    knowledge, grid = view.knowledge, view.knowledge.map
    # The jitter keeps a point halfway between cells from always falling the same way.
    dr = round(offset.imag / _ROW_HEIGHT + (view.dice.random() - 0.5) * 1e-3)
    dq = round(offset.real - dr / 2 + (view.dice.random() - 0.5) * 1e-3)
    spot = centre + dq + dr * grid.stride
    if grid.cell(spot) is None or grid.axial(spot)[1] != grid.axial(centre)[1] + dr:
        return centre
    advantage = assessment_of(knowledge.compiled).advantages[knowledge.terrain_kind(spot)]
    return spot if knowledge.can_stand(walker, spot) and advantage > -0.1 else centre
