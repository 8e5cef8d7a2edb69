"""The interface that every mind implements, compiled, in Python or remote."""

import json
from collections.abc import Callable, Sequence
from types import SimpleNamespace
from typing import Any, ClassVar
from weakref import WeakKeyDictionary

from pydantic import BaseModel, JsonValue

from vbattle_schemas.files.warrior import Warrior
from vbattle_world.breeder import Breeder
from vbattle_world.policy_holder import PolicyHolder, SimulatorHolder
from vbattle_world.setup.compiled_setup import CompiledSetup
from vbattle_world.views.base_view import BaseView
from vbattle_world.views.bout import Bout
from vbattle_world.views.orders import Order
from vbattle_world.views.unit_view import UnitView
from vbattle_world.views.view import View


class Event(SimpleNamespace):
    """Something that happened: its `kind`, `tick` and more. What does not apply is None."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return None


class Mind:
    """An agent: the code that gives a faction's orders.

    Subclass this, and override `decide` for warriors or `command` for units. Every other member is
    optional.

    One object plays every battle of a series, perhaps many at once, so keep what belongs to one
    battle in `view.scratch` or `bout.scratch`. Options from the tournament file arrive as keyword
    arguments to `__init__`.
    """

    stateless = False
    """Set this if no battle affects a later one. A series can then be split among workers."""

    hears_all = False
    """Set this to get feedback on all that the faction perceives."""

    memory: dict[str, Any] = None  # type: ignore[assignment]  # It is set before `__init__`.
    """JSON values that are stored with the results, and are here again in later runs."""

    Options: ClassVar[type[BaseModel] | None] = None
    """A pydantic model that checks the options, and gives `vbattle evolve` their ranges."""

    def vet(self, warriors: Sequence[Warrior]) -> None:
        """Raise InputError if the mind cannot play these warriors. Called before any battle."""

    def begin(self, bout: Bout) -> None:
        """Called when a battle starts, before its first decision."""

    def decide(self, view: View) -> Any:
        """Return a warrior's next action: a verb, a (verb, target) pair or an Order.

        Any of `view.verbs` or `view.choices` is legal. An attack with no target goes for the
        weakest enemy in reach, `("go", target)` takes one step towards a cell or a warrior, and
        `("wait", 20)` waits for 20 ticks or until something happens.
        """
        raise NotImplementedError(f"{type(self).__name__} has no decide(), so it cannot fight")

    def command(self, view: UnitView) -> Any:
        """Return a unit's new orders: an Order, a list of them, or None to change nothing.

        By default it only buys reinforcements, at random.
        """
        recruits = view.recruits
        return Order("recruit", view.dice.choice(recruits).name) if recruits else None

    def feedback(self, view: Any, event: Event) -> None:
        """This view's warrior has acted, been acted on, or had an action cancelled or refused."""

    def end(self, bout: Bout) -> None:
        """Called when a battle ends. See `bout.result`, `bout.reason` and each view's `reward`."""

    def save(self) -> JsonValue:
        """Return what the mind has learned, for `load` to take back. None if it does not learn."""
        return None

    def load(self, parameters: Any) -> None:
        """Take back what `save` returned, or a genome. Called before the first battle."""
        raise NotImplementedError(f"{type(self).__name__} has nothing to load")

    @staticmethod
    def read_file(path: Any) -> JsonValue:
        """The parameters in the `load:` file at this Path. Override it if the file is not JSON."""
        raise NotImplementedError

    @staticmethod
    def file_text(parameters: Any) -> str:
        """The text of a `save:` file, for what `save` returned."""
        return json.dumps(parameters)

    def breeder(self, population: int, seed: int) -> Breeder:
        """Override this to have `vbattle evolve` vary a genome, instead of tuning the options.

        It is called on a mind that has its options and its `load` file. `seed` is below 2**32.
        """
        raise NotImplementedError


def overrides(mind: Mind | type[Mind], hook: str) -> bool:
    """Whether a mind, or a class of them, has its own version of one of Mind's methods."""
    method = getattr(mind, hook)
    return getattr(method, "__func__", method) is not getattr(Mind, hook)


class CompiledMind(Mind):
    """A built-in mind that decides in the core. Its Python methods call the same functions.

    A subclass from outside vBattle is always played through those methods.
    """

    _policies: WeakKeyDictionary[CompiledSetup, PolicyHolder]

    def __init__(self) -> None:
        self._policies = WeakKeyDictionary()

    def decide(self, view: View) -> Any:
        return self.policy_for(view.bout).decide(view)

    @property
    def needs_python(self) -> bool:
        """Whether the mind's options make it call the user's own code."""
        return False

    def policy_for(self, bout: Bout) -> Any:
        """The PolicyHolder that plays this bout, in this battle and in later ones."""
        compiled = bout.knowledge.compiled.original
        policy = self._policies.get(compiled)
        if policy is None:
            policy = self._policies[compiled] = self.make_policy(compiled)
        return policy

    def make_policy(self, compiled: CompiledSetup) -> PolicyHolder:
        """A new policy for the battles of one setup."""
        raise NotImplementedError


class SearchMind(CompiledMind):
    """A compiled mind that looks ahead.

    Minds cannot import the engine, so the runner sets `make_simulator`.
    """

    make_simulator: Callable[[CompiledSetup, int], SimulatorHolder]


class BatchedMind(Mind):
    """A mind that is asked once in each wave, for all that it has pending in every lane.

    It is given its requests one by one, in their place among the calls to `begin`, `feedback` and
    `end`. Then every such mind is told to `send`, and only then is each asked to `collect`.
    """

    is_remote = False
    """Whether it thinks in another process. If so, more requests may come before `collect`."""

    def ask(self, view: BaseView) -> None:
        """Take one request, to be answered by `collect`."""
        raise NotImplementedError

    def send(self) -> None:
        """Start on the requests so far. There may be none, as when the lanes are drained."""

    def collect(self) -> list[Any]:
        """One answer for each request, in order. An answer may be a NoAnswer."""
        raise NotImplementedError

    def take_errors(self) -> list[tuple[int, int, str]]:
        """The battle, tick and text of each error outside a decision, since the last call."""
        return []

    def close(self) -> None:
        """Called when the series is over."""


class NoAnswer:
    """A batched mind's entry for a request that it could not answer.

    `refusal` is a code of `vbattle_schemas.codes`. With `forfeit`, the side gives up the battle.
    """

    def __init__(self, refusal: int, message: str, forfeit: bool = False) -> None:
        self.refusal = refusal
        self.message = message
        self.forfeit = forfeit
