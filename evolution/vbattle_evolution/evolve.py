"""The function `vbattle.evolve`, which runs one evolution and judges its champion."""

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
from vbattle_evolution.initial_mind import InitialMind, breeder_errors
from vbattle_evolution.matchups import MindArgument, evolved_slot, make_matchup, name_of
from vbattle_evolution.opponent_pool import OpponentPool
from vbattle_evolution.output_folder import FILE_HASHES, OutputFolder
from vbattle_runner.tournament.loader import load_tournament
from vbattle_runner.tournament.overrides import Overrides, non_null
from vbattle_runner.tournament.warnings import log_real_time_notice
from vbattle_runner.workers import open_pool
from vbattle_schemas.errors import InputError
from vbattle_schemas.files.evolution import EvolutionCheckpoint

logger = logging.getLogger(__name__)

Scenario = str | Path | Mapping[str, Any]


@dataclass(frozen=True)
class Evolution:
    """The result of `vbattle.evolve`. Its fields are the keys of `vbattle evolve --json`."""

    mind: dict[str, Any] | None
    """The champion, as `mind:` takes it. None if it has a genome, and no `output` to keep it in."""
    options: dict[str, Any]
    """All the champion's options, tuned or not."""
    genome: Any
    """The champion's genome, if the mind has a breeder of its own."""
    scenario: str
    seed: int
    method: str
    """One of "ga", "cma" and "own"."""
    fitness: str
    ranges: dict[str, str]
    """The range of each option that was tuned, in the form that `tune` takes."""
    trials: int
    """The trials on the true scenario, including the play-off but not the judging."""
    fast_trials: int
    history: list[dict[str, Any]]
    """For each generation: `best`, `mean`, `fast_mean`, `trials` and `fast_trials`."""
    judged: list[dict[str, Any]]
    """For each `opponent`: whether it was `trained` against, and how `champion` and `start` did.

    Each of those has `wins`, `losses`, `draws`, `win_rate`, its `low` and `high`, and `fitness`.
    """
    faults: list[dict[str, Any]]


def evolve(
    mind: MindArgument,
    on: Scenario = "duel",
    *,
    against: MindArgument | Sequence[MindArgument] = (),
    judges: MindArgument | Sequence[MindArgument] = (),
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
    """Optimise a mind against a pool of opponents, and judge the champion on held-out seeds.

    The arguments are the options of `vbattle evolve`. A mind may also be a class, and `fitness` a
    function. Nothing is written unless `output` names a folder. `progress` is a callback that is
    given the history after each generation.

    Raises InputError for a bad argument, and VBattleError if the breeder or the fitness fails, or
    if the mind gives no valid order in any trial of a generation.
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
    evolved = evolved_slot(scenario, mind, faction, slot)
    fast_scenario = load_tournament(fast or on, set, fast_set) if fast or fast_set else None
    if fast_scenario:
        evolved_slot(fast_scenario, mind, evolved.faction, slot)  # It must have that faction too.
    opponents = OpponentPool(
        scenario,
        fast_scenario,
        evolved,
        partial(make_matchup, evolved=evolved, mind=mind, battles=battles, strict=strict),
        _listed(against),
        _listed(judges) if judge_battles else None,
    )
    matchups = opponents.matchups
    initial = InitialMind(matchups[0], _listed(tune), method)

    mind_name = name_of(mind, matchups[0].role.spec)
    fitness_name = fitness if isinstance(fitness, str) else getattr(fitness, "__name__", "custom")
    terms = opponents.terms(initial.start, true_every) | {
        "ranges": list(map("=".join, initial.ranges.items())),
        "method": initial.method,
        "fitness": fitness_name,
        "population": population,
        "battles": battles,
        FILE_HASHES: opponents.file_hashes(fitness),
    }
    seed = scenario.tournament.seed
    checkpoint = EvolutionCheckpoint(
        format="vbattle-evolution",
        version=1,
        seed=secrets.randbits(53) if seed is None else seed,
        terms=terms,
    )
    folder = None if output is None else OutputFolder(output)
    if folder:
        checkpoint = folder.open(checkpoint, resume, seed is not None)
    loop = GenerationLoop(
        initial, checkpoint, population, opponents.training, opponents.fast, true_every
    )
    if folder and (done := len(checkpoint.history)):
        if done > generations:
            raise InputError(f"it has had {done:,} generations already: ask for at least as many")
        loop.restore_breeder(str(folder.checkpoint))
        logger.info(f"resuming after {done:,} of {generations:,} generations")
    log_real_time_notice(scenario.tournament)

    remote = [role for each in matchups for role in each.plan.roles.remote]
    with open_pool(jobs, cluster, remote) as workers:
        pool = EvaluationPool(workers, matchups, fitness, broker)
        while len(loop.checkpoint.history) < generations:
            loop.advance(pool.evaluate)
            if folder:
                folder.save_checkpoint(loop.checkpoint)
            if progress:
                progress([dict(each) for each in loop.checkpoint.history])
        genome, play_off_trials = loop.play_off(pool.evaluate)
        champion = initial.individual(genome)
        if folder:
            with breeder_errors():
                description = loop.breeder.describe(genome)
                folder.save_champion(champions.as_file(mind_name, champion), description)
        minds = {"champion": champion, "start": initial.start}
        judged = [
            {"opponent": matchups[index].opponent, "trained": index in opponents.training}
            | judge(pool.evaluate, index, matchups[index], minds, judge_battles, checkpoint.seed)
            for index in opponents.judging
        ]
    name, history = scenario.tournament.name, loop.checkpoint.history
    if folder:
        folder.plot(f"{mind_name} on {name}", fitness_name, history, judged)
    return Evolution(
        mind=champions.as_mind(initial.role.spec, champion, folder.champion if folder else None),
        options=champion.options,
        genome=json.loads(champion.genome),
        scenario=name,
        seed=checkpoint.seed,
        method=initial.method,
        fitness=fitness_name,
        ranges=initial.ranges,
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
