# build: core
"""Monte Carlo tree search over one warrior's actions.

Each rollout has fresh dice. Others, and this warrior beyond the tree, play as the model does.
"""

from typing import cast

from vbattle_core.language import Array, Bits, Embedded, Pool, Record
from vbattle_minds.fencer.styles import Style
from vbattle_minds.mcts.tree import (
    Tree,
    add_node,
    back_up,
    clear_tree,
    descend,
    find_node,
    make_room_for_node,
    most_tried,
)
from vbattle_schemas import codes
from vbattle_world.hexgrid.line_of_sight import ONE
from vbattle_world.policy import Policy, Simulator, choose
from vbattle_world.rng import draw_below, mix
from vbattle_world.views.knowledge import FighterRecord, can_enter, declared_action
from vbattle_world.views.legality import is_possible, nearest_enemy
from vbattle_world.views.records import ViewRecord

# A node's options: to do as the model would, a step in each direction, and then each verb.
AS_MODEL = 0
FIRST_STEP = 1
FIRST_VERB = 7
ROOT = 0
_MOST_OPTIONS = 64
_LANDED = 0.6  # About this share of the damage that a warrior could deal gets past a defence.


class Search(Record):
    """A searcher's options, and what it searches with."""

    rollouts: int
    horizon: int
    exploration: float
    model: Policy
    simulators: Array[Simulator | None]  # By side, once it has played that side.
    styles: Array[Style]
    tree: Embedded[Tree]
    pool: Pool


def search_for_order(policy: Policy, view: ViewRecord) -> bool:
    search = cast(Search, policy.state)
    simulator, tree = search.simulators[view.me.side], search.tree
    clear_tree(tree, min(FIRST_VERB + len(view.me.stats.actions), _MOST_OPTIONS))
    if simulator is None or not make_room_for_node(tree, search.pool):
        return False
    add_node(tree, ROOT)
    seed, legal = draw_below(view.dice, 1 << 30), _legal_options(view)
    for _ in range(search.rollouts):
        if not make_room_for_node(tree, search.pool):
            break
        first = descend(tree, ROOT, legal, search.exploration)
        # Every option meets the same series of dice, so less of their difference is luck.
        simulator.restart(simulator, view, mix(seed, tree.tries[ROOT + first]))
        back_up(tree, _roll_out(search, simulator, view, first))
    return _carry_out(search, view, most_tried(tree, ROOT))


def _roll_out(search: Search, simulator: Simulator, real: ViewRecord, first: int) -> float:
    """Follow the tree, add one node to it, play on to the horizon, and say how it went."""
    key, in_tree, last_tick = mix(ROOT, first), True, real.knowledge.tick + search.horizon
    own: ViewRecord | None = None
    view = simulator.next_request(simulator)
    while view is not None and view.knowledge.tick <= last_tick:
        option = AS_MODEL
        if view.id == real.id and own is None:
            own, option = view, first
        elif view.id == real.id and in_tree:
            key = mix(key, _situation(view))
            node = find_node(search.tree, key)
            in_tree = node >= 0
            node = node if in_tree else add_node(search.tree, key)
            option = descend(search.tree, node, _legal_options(view), search.exploration)
            key = mix(key, option)
        _carry_out(search, view, option)
        simulator.answer(simulator, view)
        view = simulator.next_request(simulator)
    if own is None:
        return 0
    # Luck averages out to nothing, so taking it away leaves the same mean with far less noise.
    return _prospects(search, own) - simulator.excess_damage(simulator) / own.me.stats.hp


def _carry_out(search: Search, view: ViewRecord, option: int) -> bool:
    if option == AS_MODEL:
        return search.model.decide(search.model, view)
    if option >= FIRST_VERB:
        return choose(view, option - FIRST_VERB, codes.NOBODY, codes.NO_CELL)
    step = view.me.spot + view.knowledge.grid.steps[option - FIRST_STEP]
    return choose(view, codes.MOVE, codes.NOBODY, step)


def _legal_options(view: ViewRecord) -> Bits:
    me, knowledge = view.me, view.knowledge
    legal: Bits = ONE << AS_MODEL
    for direction in range(6 if knowledge.has_map else 0):
        if can_enter(knowledge, me.stats, me.spot + knowledge.grid.steps[direction]):
            legal |= ONE << (FIRST_STEP + direction)
    for action in me.stats.actions:
        fits = action.aim != codes.AT_CELL and FIRST_VERB + action.verb < _MOST_OPTIONS
        if fits and is_possible(knowledge, me, action):
            legal |= ONE << (FIRST_VERB + action.verb)
    return legal


def _situation(view: ViewRecord) -> Bits:
    """What a warrior would react to: the time, and what its nearest enemy has declared."""
    foe = nearest_enemy(view)
    if foe is None:
        return view.knowledge.tick
    return mix(mix(view.knowledge.tick, foe.due), foe.verb - codes.STUNNED)


def _prospects(search: Search, view: ViewRecord) -> float:
    """Its team's lead in HP, counted in its own, and half a point for a battle won or lost."""
    lead = 0.0
    for fighter in view.knowledge.fighters:
        if fighter.seen:
            worth: float = fighter.hp
            if view.bout.ending == codes.NOBODY:
                style = search.styles[fighter.stats.profile]
                worth += _LANDED * _harm_in_hand(fighter, style, view.knowledge.tick)
            lead += worth if fighter.team == view.me.team else -worth
    return lead / view.me.stats.hp + 0.5 * view.bout.score


def _harm_in_hand(fighter: FighterRecord, style: Style, tick: int) -> float:
    """The damage that its EP and its unfinished action are worth, less the time still to spend."""
    ep, harm, action = fighter.ep, 0.0, declared_action(fighter)
    if action is not None:
        ep += fighter.stats.recover if action.verb == codes.REST else -action.cost
        harm = action.hp_damage * style.actions[action.verb].chance
    ticks = min(ep, fighter.stats.ep) * style.breath - (fighter.due - tick)
    return harm + ticks * style.pace
