"""One evolution, from its settings to its judged champion."""

import json
import logging
import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from vbattle_evolution import champions
from vbattle_evolution.evaluation_pool import EvaluationPool
from vbattle_evolution.fitness import Fitness, measure_for
from vbattle_evolution.generations import GenerationLoop
from vbattle_evolution.held_out import judge
from vbattle_evolution.initial_mind import InitialMind, breeding
from vbattle_evolution.matchups import Entrant, corner_for, make_ring, name_of
from vbattle_evolution.opponent_pool import OpponentPool
from vbattle_evolution.output_folder import OutputFolder
from vbattle_runner.tournament.loader import load_tournament
from vbattle_runner.tournament.overrides import Overrides, non_null
from vbattle_runner.tournament.warnings import real_time_notice
from vbattle_runner.workers import open_pool
from vbattle_schemas.errors import InputError
from vbattle_schemas.files.evolution import EvolutionCheckpoint

logger = logging.getLogger(__name__)

Scenario = str | Path | Mapping[str, Any]


@dataclass(frozen=True)
class Evolution:
    """What `vbattle.evolve` returns. Its fields are the keys of `vbattle evolve --json`."""

    mind: dict[str, Any] | None
    """The champion, as `mind:` takes it. None if it has a genome, and no `output` to keep it in."""
    options: dict[str, Any]
    genome: Any
    scenario: str
    seed: int
    method: str
    """One of "ga", "cma" and "own"."""
    fitness: str
    ranges: dict[str, str]
    """Of what was tuned."""
    trials: int
    """On the true scenario, with those of the play-off and without the judging."""
    fast_trials: int
    history: list[dict[str, Any]]
    """For each generation: `best`, `mean`, `fast_mean`, `trials` and `fast_trials`."""
    judged: list[dict[str, Any]]
    """For each `opponent`: whether it was `trained` against, and how `champion` and `start` did.

    Those have `wins`, `losses`, `draws`, `win_rate` with its `low` and `high`, and `fitness`.
    """
    faults: list[dict[str, Any]]


def evolve(
    mind: Entrant,
    on: Scenario = "duel",
    *,
    against: Entrant | Sequence[Entrant] = (),
    judges: Entrant | Sequence[Entrant] = (),
    faction: str | None = None,
    slot: str = "mind",
    tune: str | Sequence[str] = (),
    method: str | None = None,
    fitness: Fitness = "wins",
    generations: int = 30,
    population: int = 24,
    battles: int = 40,
    judge_battles: int = 1000,
    fast: Scenario | None = None,
    fast_set: Overrides = (),
    true_every: int = 10,
    seed: int | None = None,
    set: Overrides = (),
    output: str | Path | None = None,
    resume: bool = False,
    broker: str | None = None,
    jobs: int = 1,
    cluster: str | None = None,
    strict: bool = False,
    progress: Callable[[list[dict[str, Any]]], None] | None = None,
) -> Evolution:
    """Breed a mind on a scenario, and judge the champion.

    The arguments are the options of `vbattle evolve`. A mind may also be a class, and `fitness` a
    function. Nothing is written unless `output` names a folder. `progress` is shown the history
    after each generation.
    """
    _check_size("generations", generations, 1, 1_000_000)
    _check_size("population", population, 4, 100_000)
    _check_size("battles", battles, 1, 10_000_000)
    _check_size("judge_battles", judge_battles, 0, 10_000_000)
    _check_size("true_every", true_every, 1, 1_000_000)
    if resume and output is None:
        raise InputError("an evolution is resumed from its folder: give `output`")
    measure_for(fitness)  # So that a bad one is refused before any job starts.
    scenario = load_tournament(on, set, non_null(seed=seed))
    corner = corner_for(scenario, mind, faction, slot)
    hasty = load_tournament(fast or on, set, fast_set) if fast or fast_set else None
    if hasty:
        corner_for(hasty, mind, corner.faction, slot)
    programme = OpponentPool(
        scenario,
        hasty,
        corner,
        partial(make_ring, corner=corner, mind=mind, battles=battles, strict=strict),
        _listed(against),
        _listed(judges) if judge_battles else None,
    )
    rings = programme.rings
    stock = InitialMind(rings[0], _listed(tune), method)

    mind_name = name_of(mind, rings[0].role.spec)
    fitness_name = fitness if isinstance(fitness, str) else getattr(fitness, "__name__", "custom")
    terms = programme.terms(stock.start, true_every) | {
        "ranges": list(map("=".join, stock.ranges.items())),
        "method": stock.method,
        "fitness": fitness_name,
        "population": population,
        "battles": battles,
    }
    seed = scenario.tournament.seed
    pedigree = EvolutionCheckpoint(
        format="vbattle-evolution",
        version=1,
        seed=secrets.randbits(53) if seed is None else seed,
        terms=terms,
    )
    folder = None if output is None else OutputFolder(output)
    if folder:
        pedigree = folder.open(pedigree, resume, seed is not None)
    course = GenerationLoop(
        stock, pedigree, population, programme.training, programme.fast, true_every
    )
    if folder and (done := len(pedigree.history)):
        if done > generations:
            raise InputError(f"it has had {done:,} generations: give --generations {done} or more")
        course.take_up(str(folder.checkpoint))
        logger.info(f"resuming after {done:,} of {generations:,} generations")
    if notice := real_time_notice(scenario.tournament):
        logger.info(notice)

    with open_pool(jobs, cluster, any(ring.plan.roles.remote for ring in rings)) as workers:
        pool = EvaluationPool(workers, rings, fitness, broker)
        fight = pool.evaluate
        while len(course.pedigree.history) < generations:
            course.advance(fight)
            if folder:
                folder.keep(course.pedigree)
            if progress:
                progress([dict(each) for each in course.pedigree.history])
        genome, play_off_trials = course.play_off(fight)
        champion = stock.individual(genome)
        if folder:
            with breeding():
                folder.crown(
                    champions.as_file(mind_name, champion), course.breeder.describe(genome)
                )
        minds = {"champion": champion, "start": stock.start}
        judged = [
            {"opponent": rings[index].opponent, "trained": index in programme.training}
            | judge(fight, index, rings[index], minds, judge_battles, pedigree.seed)
            for index in programme.judging
        ]
    name, history = scenario.tournament.name, course.pedigree.history
    if folder:
        folder.plot(f"{mind_name} on {name}", fitness_name, course.pedigree, judged)
    return Evolution(
        mind=champions.as_mind(stock.role.spec, champion, folder.champion if folder else None),
        options=champion.options,
        genome=json.loads(champion.genome),
        scenario=name,
        seed=pedigree.seed,
        method=stock.method,
        fitness=fitness_name,
        ranges=stock.ranges,
        trials=sum(each.trials for each in history) + play_off_trials,
        fast_trials=sum(each.fast_trials for each in history),
        history=[dict(each) for each in history],
        judged=judged,
        faults=[fault.model_dump() for fault in pool.faults.values()],
    )


def _check_size(name: str, size: int, least: int, most: int) -> None:
    if not (isinstance(size, int) and least <= size <= most):
        raise InputError(f"{name} is a whole number from {least} to {most:,}, not {size}")


def _listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple) else [given]
