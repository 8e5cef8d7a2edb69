"""One generation after another, and the play-off that picks a champion."""

import json
from collections.abc import Sequence
from operator import itemgetter
from statistics import fmean
from typing import Any

from vbattle_evolution.evaluation import Evaluation, Fight
from vbattle_evolution.initial_mind import InitialMind, breeding
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.files.evolution import EvolutionCheckpoint, Generation
from vbattle_schemas.records.memory import as_json
from vbattle_world.breeder import FitnessResult, Offspring
from vbattle_world.float_sum import plain_sum
from vbattle_world.seeds import derive_seed

_LEADERS = 5
_PROVEN = 3
_PLAY_OFF_TRIALS = 4


class GenerationLoop:
    """With `fast` rings it is punctuated anytime learning, by fitness biasing."""

    def __init__(
        self,
        stock: InitialMind,
        pedigree: EvolutionCheckpoint,
        population: int,
        true: range,
        fast: range,
        true_every: int,
    ) -> None:
        """`true` and `fast` are the rings of the two scenarios."""
        self.pedigree = pedigree
        self.breeder = stock.breeder(population, derive_seed("breeder", pedigree.seed) % 2**32)
        self._stock, self._true, self._fast, self._true_every = stock, true, fast, true_every

    def take_up(self, place: str) -> None:
        """Bring the breeder to where the pedigree left off."""
        try:
            self.breeder.load(self.pedigree.breeder)
            if not self.pedigree.leaders:
                raise ValueError("it has no leaders")
            for genome in self._finalists():
                self._stock.individual(genome)
        except (Exception, SystemExit) as error:
            cause = str(error).partition("\n")[0]
            raise InputError(f"{place}: the breeder cannot go on from this: {cause}") from error

    def advance(self, fight: Fight) -> None:
        before, number = self.pedigree, len(self.pedigree.history)
        with breeding():
            brood = [Offspring(as_json(genome), parents) for genome, parents in self.breeder.ask()]
            inherited = [_inherit(each.parents, before.biases) for each in brood]
        if not brood:
            raise VBattleError("the breeder gave an empty generation")
        genomes = [each.genome for each in brood]
        is_true = not self._fast or number % self._true_every == 0
        fast = self._try(fight, genomes, self._fast, "generation", number) if self._fast else []
        if is_true:
            verdicts = self._try(fight, genomes, self._true, "generation", number)
            biases = [true.fitness - it.fitness for true, it in zip(verdicts, fast, strict=False)]
        else:
            biases = inherited
            pairs = zip(fast, biases, strict=True)
            verdicts = [each._replace(fitness=each.fitness + bias) for each, bias in pairs]
        fitnesses = [each.fitness for each in verdicts]
        with breeding():
            self.breeder.tell(verdicts)
            saved = as_json(self.breeder.save())
        ranks = sorted(range(len(brood)), key=fitnesses.__getitem__, reverse=True)
        leaders = _distinct([genomes[place] for place in ranks])[:_LEADERS]
        generation = Generation(
            best=max(fitnesses),
            mean=fmean(fitnesses),
            fast_mean=fmean(each.fitness for each in fast) if fast else None,
            trials=len(brood) * is_true,
            fast_trials=len(fast),
        )
        tested = [(generation.best, leaders[0])] if fast and is_true else []
        proven = sorted([*tested, *before.proven], key=itemgetter(0), reverse=True)[:_PROVEN]
        changes = {"breeder": saved, "biases": biases, "leaders": leaders, "proven": proven}
        history = [*before.history, generation]
        self.pedigree = before.model_copy(update=changes | {"history": history})

    def play_off(self, fight: Fight) -> tuple[Any, int]:
        """The champion, and how many trials it took: the best of one trial may be only lucky."""
        finalists = self._finalists()
        if len(finalists) == 1:
            return finalists[0], 0
        rounds = [
            self._try(fight, finalists, self._true, "play-off", number)
            for number in range(_PLAY_OFF_TRIALS)
        ]
        totals = [plain_sum(each.fitness for each in its) for its in zip(*rounds, strict=True)]
        return finalists[totals.index(max(totals))], len(finalists) * _PLAY_OFF_TRIALS

    def _finalists(self) -> list[Any]:
        return _distinct([*self.pedigree.leaders, *(each for _, each in self.pedigree.proven)])

    def _try(
        self, fight: Fight, genomes: list[Any], rings: range, purpose: str, number: int
    ) -> list[FitnessResult]:
        """Everyone gets the same dice, so that less of the gap between two is luck."""
        individuals = [self._stock.individual(genome) for genome in genomes]
        seeds = [derive_seed(purpose, self.pedigree.seed, number, n) for n in range(len(rings))]
        pairs = zip(rings, seeds, strict=True)
        results = fight(
            [Evaluation(ring, seed, each) for ring, seed in pairs for each in individuals]
        )
        if all(each.failure for each in results):
            raise VBattleError(f"in every trial, {results[0].failure}")
        trials = [results[place :: len(genomes)] for place in range(len(genomes))]
        return [
            FitnessResult(fmean(each.fitness for each in trial), [each.saved for each in trial])
            for trial in trials
        ]


def _inherit(parents: Sequence[int], biases: Sequence[float]) -> float:
    """The mean of its parents' biases, or with no parents, of everyone's."""
    return fmean([biases[parent] for parent in parents] or biases) if biases else 0


def _distinct(genomes: list[Any]) -> list[Any]:
    return list({json.dumps(genome): genome for genome in genomes}.values())
