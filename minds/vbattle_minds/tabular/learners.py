"""`q`, `phc`, `wolf` and `tersq`."""

from array import array
from typing import Any

from pydantic import JsonValue

from vbattle_minds.options import PhcOptions, QOptions, TersqOptions, WolfOptions
from vbattle_minds.tabular.learner import Learner
from vbattle_minds.tabular.saved import SavedLearner
from vbattle_minds.tabular.table import Table, bit
from vbattle_schemas.errors import InputError
from vbattle_world.dice import Dice
from vbattle_world.views.outlook import Bout


class QLearner(Learner):
    """Q-learning that explores at random."""

    Options = QOptions

    def __init__(self, **options: Any) -> None:
        given = self.Options(**options)
        Learner.__init__(self, given)
        self.epsilon = 0 if given.frozen else given.epsilon

    def pick(self, table: Table, row: int, legal: int, dice: Dice, trial: int) -> int:
        return table.any_of(legal, dice) if dice.random() < self.epsilon else table.best(row, legal)


class Phc(QLearner):
    """Policy hill-climbing (Bowling and Veloso): a mixed policy, nudged towards the best."""

    Options = PhcOptions

    def __init__(self, **options: Any) -> None:
        QLearner.__init__(self, **options)
        given = self.Options(**options)
        self.keeps_policy = True
        self.delta, self.delta_halves = given.delta, given.delta_halves

    def pick(self, table: Table, row: int, legal: int, dice: Dice, trial: int) -> int:
        if dice.random() < self.epsilon:
            return table.any_of(legal, dice)
        return table.sample(row, legal, dice)

    def improve(self, table: Table, row: int, legal: int) -> None:
        table.climb(row, legal, self.step())

    def step(self) -> float:
        return (
            self.delta / (1 + self.updates / self.delta_halves) if self.delta_halves else self.delta
        )


class Wolf(Phc):
    """Win or learn fast: PHC that climbs faster while its policy is worse than its average."""

    Options = WolfOptions

    def __init__(self, **options: Any) -> None:
        Phc.__init__(self, **options)
        self.losing = self.Options(**options).losing

    def improve(self, table: Table, row: int, legal: int) -> None:
        table.climb(row, legal, self.step() * (1 if table.is_winning(row) else self.losing))


class Tersq(Learner):
    """Tentative exploration by restricted stochastic quota (Peña, LaTorre, Peña and Ossowski).

    This is an interpretation: the vBattle paper describes the method, but gives no equations.
    Each battle has one quota, the chance of taking the best action. Otherwise it draws among the
    rest by the rank of their values.
    """

    Options = TersqOptions

    def __init__(self, **options: Any) -> None:
        given = TersqOptions(**options)
        Learner.__init__(self, given)
        self.tentative, self.adjustment = given.tentative, given.adjustment
        self._quotas = array("d", given.quotas)
        self._quotas_given = given.quotas != TersqOptions().quotas
        self._scores = array("d", [0]) * len(given.quotas)
        self._tries = array("d", [0]) * len(given.quotas)
        self._turn = 0

    def begin(self, bout: Bout) -> None:
        if self.frozen or bout.number >= self.adjustment:
            bout.trial = self._best_quota()
        elif bout.number < self.tentative:
            bout.trial = self._turn % len(self._quotas)
            self._turn += 1
        else:
            bout.trial = self._draw_quota(bout.outlooks[0].dice)

    def pick(self, table: Table, row: int, legal: int, dice: Dice, trial: int) -> int:
        best = table.best(row, legal)
        if legal == bit(best) or dice.random() < self._quotas[trial]:
            return best
        return table.by_rank(row, legal ^ bit(best), dice)

    def end(self, bout: Bout) -> None:
        Learner.end(self, bout)
        if not self.frozen and bout.number < self.adjustment:
            self._scores[bout.trial] += (bout.score + 1) / 2
            self._tries[bout.trial] += 1

    def save(self) -> JsonValue:
        saved: Any = Learner.save(self)
        quotas = [
            {"quota": quota, "score": score, "battles": int(tries)}
            for quota, score, tries in zip(self._quotas, self._scores, self._tries, strict=True)
        ]
        return {**saved, "quotas": quotas, "turn": self._turn}

    def restore(self, saved: SavedLearner) -> None:
        Learner.restore(self, saved)
        self._turn = saved.turn
        if not saved.quotas:
            return
        quotas = [each.quota for each in saved.quotas]
        if self._quotas_given and quotas != list(self._quotas):
            raise InputError(f"it was trained with the quotas {quotas}.")
        self._quotas = array("d", quotas)
        self._scores = array("d", [each.score for each in saved.quotas])
        self._tries = array("d", [each.battles for each in saved.quotas])

    def _mean_score(self, quota: int) -> float:
        return self._scores[quota] / self._tries[quota] if self._tries[quota] else 0

    def _best_quota(self) -> int:
        """Of equals, the last."""
        best = 0
        for quota in range(len(self._quotas)):
            if self._mean_score(quota) >= self._mean_score(best):
                best = quota
        return best

    def _draw_quota(self, dice: Dice) -> int:
        total = 0.0
        for quota in range(len(self._quotas)):
            total += self._mean_score(quota)
        draw = dice.random() * total
        for quota in range(len(self._quotas)):
            draw -= self._mean_score(quota)
            if draw < 0:
                return quota
        return dice.below(len(self._quotas))
