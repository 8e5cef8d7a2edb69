# cython: boundscheck=True, nonecheck=True
"""The forward model: a battle of a mind's own, on the same rules, to try orders in."""

from vbattle_engine.battle import Battle
from vbattle_engine.forward.luck import Luck
from vbattle_engine.forward.supposing import copy_accounts, empty_field, suppose
from vbattle_schemas import codes
from vbattle_schemas.battle import Setup
from vbattle_schemas.events import REFUSALS
from vbattle_world.dice import derive_seed, mix
from vbattle_world.forecast import Forecast
from vbattle_world.views.outlook import Outlook
from vbattle_world.views.view import View

_MOST_SETUPS = 64


class Spares:
    """One side's battles that no model is using. Building one is slow, and resetting is not."""

    def __init__(self, setup: Setup, side: int) -> None:
        self.setup = setup
        self.side = side
        self.battles: list[Battle] = []
        self._imagined = empty_field(setup, side)

    def lend(self) -> Battle:
        return self.battles.pop() if self.battles else Battle(self._imagined)


_spares: dict[tuple[int, int], Spares] = {}


def _spares_for(view: Outlook) -> Spares:
    setup, side = view.knowledge.stage.setup, view.bout.cause.side
    key = (id(setup), side)
    if key not in _spares:
        if len(_spares) >= _MOST_SETUPS:
            _spares.clear()
        _spares[key] = Spares(setup, side)
    return _spares[key]


class ForwardModel(Forecast):
    """The battle as a view's faction knows it, with fresh dice. The caller plays every warrior.

    It has no fog, delay, reaction times, commanders or reinforcements. Its views are valid for as
    long as it is kept.
    """

    _spares: Spares
    _battle: Battle
    _luck: Luck | None

    def __init__(self, view: Outlook, seed: int | None = None) -> None:
        """Without a seed, the dice are drawn from `view.dice`, so a run stays repeatable."""
        if not isinstance(view, Outlook):
            raise TypeError(f"a forward model is made from a view, not {type(view).__name__}")
        self._begin(view, seed)

    def __del__(self) -> None:
        self._give_back()

    @property
    def requests(self) -> list[Outlook]:
        """The views of the warriors, on all sides, who are waiting for an order."""
        return [] if self.over else self._battle.open_requests()

    @property
    def tick(self) -> int:
        return self._battle.state.tick

    @property
    def over(self) -> bool:
        return self._battle.referee.over

    @property
    def result(self) -> str | None:
        """Once it is over: "win", "loss" or "draw", for the faction whose view it came from."""
        return self._battle.bouts[self._spares.side].result

    def view(self, id: int) -> View:
        """A warrior's view, whether or not it is deciding."""
        if not 0 <= id < len(self._battle.views):
            raise KeyError(f"this battle has no warrior {id}")
        return self._battle.views[id]

    def apply(self, view: View, order: object) -> None:
        """Answer one of the `requests` as a mind would. It takes effect at the next `advance`."""
        refusal = self._battle.answer(view, order)
        if refusal:
            raise ValueError(f"{order!r} is refused for {view.me.name}: {REFUSALS[refusal]}")

    def advance(self) -> bool:
        """Play on until someone else must decide. Returns False once the battle is over."""
        going = self._battle.advance(codes.NEVER)
        self._cursor = self._battle.first_new
        return going

    def clone(self, seed: int | None = None) -> "ForwardModel":
        """A copy, in which the same orders have the same results unless it is given a seed."""
        if self.over:
            return self  # Nothing can change it now.
        twin = ForwardModel.__new__(ForwardModel)
        twin._copy(self, self._battle.state.dice if seed is None else derive_seed("model", seed))
        return twin

    def restart(self, view: Outlook, seed: int) -> None:
        spares = self._spares
        if spares.setup is not view.knowledge.stage.setup or spares.side != view.bout.cause.side:
            self._give_back()
            self._borrow(_spares_for(view))
        self._suppose(view, seed)
        self._luck = self._luck or Luck(self._battle.state)
        self._luck.start()

    def next_request(self) -> View | None:
        if self._cursor == self._battle.asked.count and not self.advance():
            return None
        self._cursor += 1
        return self._battle.views[self._battle.asked.seats[self._cursor - 1]]

    def take(self, view: View, answer: object) -> int:
        return self._battle.answer_for(view, answer)

    def luck(self, team: int) -> float:
        return 0.0 if self._luck is None else self._luck.of(team)

    def _begin(self, view: Outlook, seed: int | None) -> None:
        self._borrow(_spares_for(view))
        seed = view.dice.below(1 << 30) if seed is None else seed
        self._suppose(view, derive_seed("model", seed))

    def _suppose(self, view: Outlook, seed: int) -> None:
        battle = self._battle
        battle.start(seed, False)
        for bout in battle.bouts:
            bout.open(view.bout.number, mix(seed, bout.index), False)
        suppose(battle.state, view.knowledge)
        camp = battle.state.camps[self._spares.side]
        camp.held_since = view.bout.held_since
        for body in battle.state.bodies:
            body.collect_reward(battle.state.tick)  # Rewards count from now.
        battle.take_up({})
        self._cursor = 0
        if not battle.asked.count:
            self.advance()

    def _copy(self, model: "ForwardModel", dice: int) -> None:
        self._borrow(model._spares)
        self._cursor = 0
        battle, original = self._battle, model._battle
        battle.start(dice, False)
        for bout in battle.bouts:
            bout.open(original.bouts[bout.index].number, original.bouts[bout.index].seed, False)
        suppose(battle.state, original.views[0].knowledge)
        copy_accounts(battle.state, original.state)
        battle.take_up(original.landscape.smoke)
        waiting = {outlook.id for outlook in original.open_requests()}
        for view in battle.views:
            its = original.views[view.id]
            view.reward, view.dice.draws = its.reward, its.dice.draws
        for index in range(battle.asked.count):
            view = battle.views[battle.asked.seats[index]]
            if view.id not in waiting:
                intent = original.views[view.id].intent
                answer = view.choose(intent.verb, intent.seat, intent.spot)
                answer.ticks = intent.ticks
                battle.answer_for(view, answer)
        battle.backlog.take_after(original.backlog)

    def _borrow(self, spares: Spares) -> None:
        self._spares = spares
        self._battle = spares.lend()
        self._luck = None

    def _give_back(self) -> None:
        if getattr(self, "_battle", None) is not None:
            self._spares.battles.append(self._battle)
