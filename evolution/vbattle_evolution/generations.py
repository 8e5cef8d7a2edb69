"""The generation loop of an evolution, and the play-off that picks its champion."""

import json
from collections.abc import Sequence
from functools import partial
from operator import itemgetter
from statistics import fmean
from typing import Any

from vbattle_evolution.evaluation import Evaluate, Evaluation
from vbattle_evolution.initial_mind import InitialMind, breeder_errors
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.files.evolution import EvolutionCheckpoint, Generation
from vbattle_schemas.records.memory import as_json
from vbattle_world.breeder import FitnessResult, Offspring
from vbattle_world.float_sum import plain_sum
from vbattle_world.seeds import derive_seed

_LEADERS = 5
"""The play-off has this many of the last generation's best."""
_PROVEN = 3
"""In anytime learning, it also has the winners of this many generations with true trials."""
_PLAY_OFF_TRIALS = 4


class GenerationLoop:
    """The generation loop: it asks the breeder for individuals, and tells it their fitness.

    With `fast` matchups, the method is punctuated anytime learning by fitness biasing. Only one
    generation in `true_every` then has true trials. In the others, an individual's fitness is its
    fast fitness plus the bias, true minus fast, that it inherits.
    """

    def __init__(
        self,
        initial: InitialMind,
        checkpoint: EvolutionCheckpoint,
        population: int,
        true: range,
        fast: range,
        true_every: int,
    ) -> None:
        """`true` and `fast` are the indices of the training matchups in the two scenarios."""
        self.checkpoint = checkpoint
        """The state after the latest generation."""
        self.breeder = initial.breeder(population, derive_seed("breeder", checkpoint.seed) % 2**32)
        self._initial, self._true, self._fast, self._true_every = initial, true, fast, true_every

    def restore_breeder(self, file: str) -> None:
        """Load the checkpoint into the breeder, or raise an InputError that names `file`."""
        try:
            self.breeder.load(self.checkpoint.breeder)
            if not self.checkpoint.leaders:
                raise ValueError("it has no leaders")
            for genome in self._finalists():
                self._initial.individual(genome)
        except (Exception, SystemExit) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(f"{file}: the breeder cannot resume from this: {cause}") from error

    def advance(self, evaluate: Evaluate) -> None:
        """Run one generation, and replace `checkpoint` with the state after it."""
        before, number = self.checkpoint, len(self.checkpoint.history)
        with breeder_errors():
            offspring = [Offspring(as_json(each), parents) for each, parents in self.breeder.ask()]
            biases = [_inherited_bias(each.parents, before.biases) for each in offspring]
        if not offspring:
            raise VBattleError("the breeder gave an empty generation")
        genomes = [each.genome for each in offspring]
        trials_in = partial(self._run_trials, evaluate, genomes, "generation", number)
        fast = trials_in(self._fast) if self._fast else []
        has_true_trials = not self._fast or number % self._true_every == 0
        if has_true_trials:
            results = trials_in(self._true)
            biases = [t.fitness - f.fitness for t, f in zip(results, fast, strict=False)]
        else:
            pairs = zip(fast, biases, strict=True)
            results = [each._replace(fitness=each.fitness + bias) for each, bias in pairs]
        fitnesses = [each.fitness for each in results]
        with breeder_errors():
            self.breeder.tell(results)
            saved = as_json(self.breeder.save())

        ranking = sorted(range(len(genomes)), key=fitnesses.__getitem__, reverse=True)
        leaders = _distinct([genomes[index] for index in ranking])[:_LEADERS]
        generation = Generation(
            best=max(fitnesses),
            mean=fmean(fitnesses),
            fast_mean=fmean(each.fitness for each in fast) if fast else None,
            trials=len(genomes) * has_true_trials,
            fast_trials=len(fast),
        )
        winner = [(generation.best, leaders[0])] if fast and has_true_trials else []
        proven = sorted([*winner, *before.proven], key=itemgetter(0), reverse=True)[:_PROVEN]
        changes = {"breeder": saved, "biases": biases, "leaders": leaders, "proven": proven}
        history = [*before.history, generation]
        self.checkpoint = before.model_copy(update=changes | {"history": history})

    def play_off(self, evaluate: Evaluate) -> tuple[Any, int]:
        """Return the champion's genome, and the number of trials that it took to choose.

        The finalists have several more trials each, since the best of one trial may be only lucky.
        """
        finalists = self._finalists()
        if len(finalists) == 1:
            return finalists[0], 0
        by_trial = [
            self._run_trials(evaluate, finalists, "play-off", number, self._true)
            for number in range(_PLAY_OFF_TRIALS)
        ]
        by_finalist = zip(*by_trial, strict=True)
        totals = [plain_sum(each.fitness for each in results) for results in by_finalist]
        return finalists[totals.index(max(totals))], len(finalists) * _PLAY_OFF_TRIALS

    def _finalists(self) -> list[Any]:
        proven = [genome for _, genome in self.checkpoint.proven]
        return _distinct([*self.checkpoint.leaders, *proven])

    def _run_trials(
        self, evaluate: Evaluate, genomes: list[Any], label: str, number: int, matchups: range
    ) -> list[FitnessResult]:
        """Give each genome a trial. All get the same seeds, so that luck separates them less."""
        individuals = [self._initial.individual(genome) for genome in genomes]
        seeds = [derive_seed(label, self.checkpoint.seed, number, n) for n in range(len(matchups))]
        pairs = zip(matchups, seeds, strict=True)
        results = evaluate(
            [Evaluation(matchup, seed, each) for matchup, seed in pairs for each in individuals]
        )
        if all(each.failure for each in results):
            raise VBattleError(f"in every trial, {results[0].failure}")
        trials = [results[index :: len(genomes)] for index in range(len(genomes))]
        return [
            FitnessResult(fmean(each.fitness for each in trial), [each.saved for each in trial])
            for trial in trials
        ]


def _inherited_bias(parents: Sequence[int], biases: Sequence[float]) -> float:
    """Return the mean of the parents' biases, or with no parents, of their whole generation's."""
    return fmean([biases[parent] for parent in parents] or biases) if biases else 0


def _distinct(genomes: list[Any]) -> list[Any]:
    return list({json.dumps(genome): genome for genome in genomes}.values())
