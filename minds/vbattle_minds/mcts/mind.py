"""`mcts`: Monte Carlo tree search over one warrior's actions, on the forward model."""

from typing import Any

from vbattle_minds.baselines import RandomMind
from vbattle_minds.fencer import Fencer, breath, pace
from vbattle_minds.mcts.tree import Tree
from vbattle_minds.options import MctsOptions
from vbattle_minds.tabular.table import bit
from vbattle_schemas import codes
from vbattle_world.dice import mix
from vbattle_world.forecast import Forecast, Searcher
from vbattle_world.mind import Mind
from vbattle_world.views.fighter import Fighter
from vbattle_world.views.view import View

# A node's options: to do as the model would, a step in each direction, and then each verb.
_AS_MODEL, _FIRST_STEP, _FIRST_VERB = 0, 1, 7
_MOST_OPTIONS = 64
_ROOT = 0
_LANDED = 0.6  # About this share of the damage that a warrior could deal gets past a defence.


class Mcts(Searcher):
    """Each rollout has fresh dice. Others, and this warrior beyond the tree, play as the model."""

    Options = MctsOptions
    stateless = True

    def __init__(self, **options: Any) -> None:
        given = MctsOptions(**options)
        self.rollouts, self.horizon = given.rollouts, given.horizon
        self.exploration = given.exploration
        self._model: Mind = Fencer() if given.model == "fencer" else RandomMind()
        self._future: Forecast | None = None
        self._tree = Tree(1, 1)

    def decide(self, view: View) -> Any:
        width = min(_FIRST_VERB + len(view.me.profile.actions), _MOST_OPTIONS)
        if width > self._tree.width:
            self._tree = Tree(self.rollouts + 1, width)
        if self._future is None:
            self._future = self.imagine(view, 0)
        self._tree.clear()
        root = self._tree.add(_ROOT)
        seed = view.dice.below(1 << 30)
        legal = _legal(view)
        for _ in range(self.rollouts):
            first = self._tree.descend(root, legal, self.exploration)
            # Every option meets the same series of dice, so less of their difference is luck.
            self._future.restart(view, mix(seed, self._tree.tries(root, first)))
            self._tree.back_up(self._roll_out(self._future, view.id, first, view.knowledge.tick))
        if view.bout.notes is not None:
            self._explain(view, root)
        return self._carry_out(view, self._tree.most_tried(root))

    def _roll_out(self, future: Forecast, seat: int, first: int, now: int) -> float:
        """Follow the tree, add one node to it, play on to the horizon, and say how it went."""
        key = mix(_ROOT, first)
        in_tree = True
        own = None
        view = future.next_request()
        while view is not None and view.knowledge.tick <= now + self.horizon:
            option = _AS_MODEL
            if view.id == seat and own is None:
                own, option = view, first
            elif view.id == seat and in_tree:
                key = mix(key, _situation(view))
                node = self._tree.find(key)
                in_tree = node != codes.NOBODY
                node = node if in_tree else self._tree.add(key)
                option = self._tree.descend(node, _legal(view), self.exploration)
                key = mix(key, option)
            future.take(view, self._carry_out(view, option))
            view = future.next_request()
        if own is None:
            return 0
        # Luck averages out to nothing, so taking it away leaves the same mean with far less noise.
        return _prospects(own) - future.luck(own.me.team) / own.me.profile.hp

    def _carry_out(self, view: View, option: int) -> Any:
        if option == _AS_MODEL:
            return self._model.decide(view)
        if option >= _FIRST_VERB:
            return view.choose(option - _FIRST_VERB, codes.NOBODY, codes.NOBODY)
        step = view.me.spot + view.knowledge.grid.steps[option - _FIRST_STEP]
        return view.choose(codes.MOVE, codes.NOBODY, step)

    def _explain(self, view: View, root: int) -> None:
        names = ["as the model", *[f"move {direction}" for direction in range(6)]]
        names += view.me.profile.verbs
        values = {}
        for option in range(self._tree.width):
            if self._tree.tries(root, option):
                values[names[option]] = round(self._tree.mean(root, option), 4)
        view.note(values=values)


def _legal(view: View) -> int:
    me, knowledge = view.me, view.knowledge
    legal = bit(_AS_MODEL)
    for direction in range(6 if knowledge.has_map else 0):
        if knowledge.can_enter(me, me.spot + knowledge.grid.steps[direction]):
            legal |= bit(_FIRST_STEP + direction)
    for action in me.profile.actions:
        fits = action.aim != codes.AT_CELL and _FIRST_VERB + action.verb < _MOST_OPTIONS
        if fits and knowledge.can(me, action):
            legal |= bit(_FIRST_VERB + action.verb)
    return legal


def _situation(view: View) -> int:
    """What a warrior would react to: the time, and what its nearest enemy has declared."""
    foe = view.nearest_enemy()
    if foe is None:
        return view.knowledge.tick
    return mix(mix(view.knowledge.tick, foe.due), foe.verb - codes.STUNNED)


def _prospects(view: View) -> float:
    """Its team's lead in HP, counted in its own, and half a point for a battle won or lost."""
    lead = 0.0
    for fighter in view.knowledge.fighters:
        if fighter.seen:
            worth = 1.0 * fighter.hp
            if view.bout.ending == codes.NOBODY:
                worth += _LANDED * _harm_in_hand(fighter, view.knowledge.tick)
            lead += worth if fighter.team == view.me.team else -worth
    return lead / view.me.profile.hp + 0.5 * view.bout.score


def _harm_in_hand(fighter: Fighter, tick: int) -> float:
    """The damage that its EP and its unfinished action are worth, less the time still to spend."""
    ep, harm = fighter.ep, 0.0
    action = fighter.action()
    if action is not None:
        ep += fighter.profile.recover if action.verb == codes.REST else -action.cost
        harm = action.hp_damage * (action.chance / codes.WHOLE)
    ticks = min(ep, fighter.profile.ep) * breath(fighter.profile) - (fighter.due - tick)
    return harm + ticks * pace(fighter.profile)
