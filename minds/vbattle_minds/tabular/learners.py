"""The `q`, `phc`, `wolf` and `tersq` minds."""

from collections.abc import Sequence
from typing import Any, ClassVar

from pydantic import JsonValue

from vbattle_minds.options import check_verbs
from vbattle_minds.tabular import methods
from vbattle_minds.tabular.learner_file import MAX_CHOICES, SavedLearner, read_learner
from vbattle_minds.tabular.options import (
    LearnerOptions,
    PhcOptions,
    QOptions,
    TersqOptions,
    WolfOptions,
)
from vbattle_minds.tabular.policy import MANOEUVRES, LearnerHolder, LearnerPolicy
from vbattle_minds.tabular.q_table import QTable
from vbattle_schemas.errors import InputError
from vbattle_schemas.files.warrior import Warrior
from vbattle_world.mind import CompiledMind
from vbattle_world.setup.compiled_setup import CompiledSetup
from vbattle_world.views.bout import Bout
from vbattle_world.views.view import View

_MAX_ACTIONS = MAX_CHOICES - len(MANOEUVRES) - len(["rest", "wait"])


class Learner(CompiledMind):
    """A mind that learns a table of values. Subclasses name their method and their options."""

    Options: ClassVar[type[LearnerOptions]]
    method: ClassVar[int]

    def __init__(self, **options: Any) -> None:
        super().__init__()
        self.options = self.Options(**options)
        self.learning = LearnerHolder(self.method, self.options)
        self._keeps_policy = self.method in (methods.PHC, methods.WOLF)
        self._trained_for: list[str] = []

    @property
    def stateless(self) -> bool:  # type: ignore[override]
        return self.options.frozen

    @property
    def needs_python(self) -> bool:
        return self.options.encoding is not None or self.options.reward is not None

    def vet(self, warriors: Sequence[Warrior]) -> None:
        check_verbs(self.options.actions, warriors, list(MANOEUVRES))
        for verb in ("move", "go"):
            if verb in self.options.actions:
                raise InputError(f"a learner moves not by '{verb}' but by {', '.join(MANOEUVRES)}.")
        for warrior in warriors:
            if len(warrior.actions) > _MAX_ACTIONS:
                raise InputError(f"a learner's warrior has at most {_MAX_ACTIONS} actions.")
            if self.options.frozen and self._trained_for and warrior.name not in self._trained_for:
                trained = ", ".join(self._trained_for)
                raise InputError(f"it was trained for {trained}, not for {warrior.name}.")

    def make_policy(self, compiled: CompiledSetup) -> LearnerPolicy:
        return LearnerPolicy(compiled, self.learning)

    def begin(self, bout: Bout) -> None:
        self.policy_for(bout).begin(bout)

    def decide(self, view: View) -> Any:
        return self.policy_for(view.bout).choose(view)

    def end(self, bout: Bout) -> None:
        self.policy_for(bout).end(bout)

    def save(self) -> JsonValue:
        tables = self.learning.tables
        return {
            "version": 1,
            "encoding": self._encoding_name(),
            "updates": self.learning.updates,
            "tables": {name: table.save(self._keeps_policy) for name, table in tables.items()},
        }

    def load(self, parameters: Any) -> None:
        self.restore(read_learner(parameters, self._encoding_name(), self._keeps_policy))

    def restore(self, saved: SavedLearner) -> None:
        """Replace all that the learner has learned with the contents of a validated file."""
        tables = {name: QTable(table.choices) for name, table in saved.tables.items()}
        for name, table in tables.items():
            table.load(saved.tables[name].rows)
        self.learning.restore(tables, saved.updates, saved.turn)
        self._trained_for = list(tables)

    def _encoding_name(self) -> str | None:
        encoding = self.options.encoding
        return None if encoding is None else getattr(encoding, "__name__", "encoding")


class QLearner(Learner):
    """Q-learning with epsilon-greedy exploration."""

    Options = QOptions
    method = methods.Q_LEARNING


class Phc(Learner):
    """Policy hill-climbing (Bowling and Veloso): a mixed policy, nudged towards the best."""

    Options = PhcOptions
    method = methods.PHC


class Wolf(Phc):
    """Win or learn fast: PHC that climbs faster while its policy is worse than its average."""

    Options = WolfOptions
    method = methods.WOLF


class Tersq(Learner):
    """Tentative exploration by restricted stochastic quota (Peña, LaTorre, Peña and Ossowski).

    This is an interpretation: the vBattle paper describes the method, but gives no equations. Each
    battle has one quota, the probability of taking the best action. Otherwise the learner draws
    among the other actions by the rank of their values.
    """

    Options = TersqOptions
    method = methods.TERSQ

    def save(self) -> JsonValue:
        saved: Any = super().save()
        quotas = [
            {"quota": quota, "score": score, "battles": int(battles)}
            for quota, score, battles in self.learning.quotas
        ]
        return {**saved, "quotas": quotas, "turn": self.learning.tentative_battles}

    def restore(self, saved: SavedLearner) -> None:
        super().restore(saved)
        if not saved.quotas:
            return
        quotas, given = [each.quota for each in saved.quotas], dict(self.options)["quotas"]
        if given not in (quotas, TersqOptions().quotas):
            raise InputError(f"it was trained with the quotas {quotas}.")
        self.learning.set_quotas([(each.quota, each.score, each.battles) for each in saved.quotas])
