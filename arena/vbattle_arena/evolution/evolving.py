"""One evolution, from its settings to its judged champion."""

import hashlib
import json
import logging
import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from vbattle_arena.evolution.course import Course
from vbattle_arena.evolution.fitness import Fitness, measure_for
from vbattle_arena.evolution.folder import Folder
from vbattle_arena.evolution.jobs import Jobs
from vbattle_arena.evolution.judging import USUAL_JUDGES, judge
from vbattle_arena.evolution.rings import Entrant, Ring, make_ring, name_of, own_opponents, seat_for
from vbattle_arena.evolution.stock import Stock, breeding
from vbattle_arena.evolution.trials import Arena, Fight, Heat, Individual, Score
from vbattle_arena.loading import load_tournament
from vbattle_arena.minds import CODE_OPTIONS
from vbattle_arena.overrides import Overrides
from vbattle_arena.player import describe_fault
from vbattle_arena.running import COMPILED, UNCOMPILED_WARNING, overrides
from vbattle_arena.running import storable as storable
from vbattle_schemas.errors import InputError, require
from vbattle_schemas.evolution import Champion, Pedigree
from vbattle_schemas.records import Fault

logger = logging.getLogger(__name__)

Scenario = str | Path | Mapping[str, Any]

_LIMITS = {
    "generations": (1, 1_000_000),
    "population": (4, 100_000),
    "battles": (1, 10_000_000),
    "judge-battles": (0, 10_000_000),
    "every": (1, 1_000_000),
    "jobs": (1, 1024),
}


@dataclass(frozen=True)
class Evolution:
    """What `vbattle.evolve` returns. Its fields are the keys of `vbattle evolve --json`."""

    mind: dict[str, Any] | None
    """The champion, as `mind:` takes it. None if it has a genome, and no `out` to keep it in."""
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
    every: int = 10,
    seed: int | None = None,
    set: Overrides = (),
    out: str | Path | None = None,
    resume: bool = False,
    broker: str | None = None,
    jobs: int = 1,
    cluster: str | None = None,
    strict: bool = False,
    progress: Callable[[list[dict[str, Any]]], None] | None = None,
) -> Evolution:
    """Breed a mind on a scenario, and judge the champion.

    The arguments are the options of `vbattle evolve`. A mind may also be a class, and `fitness` a
    function. Nothing is written unless `out` names a folder. `progress` is shown the history after
    each generation.
    """
    _check_sizes(generations, population, battles, judge_battles, every, jobs)
    if resume and out is None:
        raise InputError("an evolution is resumed from its folder: give `out`")
    measure_for(fitness)
    scenario = load_tournament(on, overrides(set, seed=seed))
    seat = seat_for(scenario, mind, faction, slot)
    pool = _listed(against) or own_opponents(scenario, seat)
    ring_on = partial(make_ring, seat=seat, mind=mind, battles=battles, strict=strict)
    training = [ring_on(scenario, opponent=each) for each in pool]
    model = (
        load_tournament(on if fast is None else fast, set, fast_set) if fast or fast_set else None
    )
    if model:
        seat_for(model, mind, seat.faction, slot)
    hasty = [ring_on(model, opponent=each) for each in pool] if model else []
    strangers = _strangers(partial(ring_on, scenario), _listed(judges), training, judge_battles)
    rings = [*training, *strangers, *hasty]
    stock = Stock(training[0], _listed(tune), method)

    mind_name = name_of(mind, training[0].role.spec)
    fitness_name = fitness if isinstance(fitness, str) else getattr(fitness, "__name__", "custom")
    terms = {
        "scenario": _fingerprint(training[0]),
        "fast scenario": [_fingerprint(hasty[0]), every] if hasty else None,
        "mind": [*seat, _hash(stock.start)],
        "opponents": [_hash(ring.enemies) for ring in training],
        "ranges": list(map("=".join, stock.ranges.items())),
        "method": stock.method,
        "fitness": fitness_name,
        "population": population,
        "battles": battles,
    }
    seed = scenario.tournament.seed
    pedigree = Pedigree(
        format="vbattle-evolution",
        version=1,
        seed=secrets.randbits(53) if seed is None else seed,
        terms=terms,
    )
    folder = None if out is None else Folder(out)
    if folder:
        pedigree = folder.open(pedigree, resume, seed is not None)
    fast_rings = range(len(rings) - len(hasty), len(rings))
    course = Course(stock, pedigree, population, range(len(training)), fast_rings, every)
    if folder and (done := len(pedigree.history)):
        if done > generations:
            raise InputError(f"it has had {done:,} generations: give --generations {done} or more")
        course.take_up(str(folder.checkpoint))
        logger.info(f"resuming after {done:,} of {generations:,} generations")

    faults: dict[tuple[str, str], Fault] = {}
    with _fighting(rings, fitness, broker, jobs, cluster) as fight_heats:
        fight = partial(_noting_faults, fight_heats, faults)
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
                folder.crown(_filed(mind_name, champion), course.breeder.describe(genome))
        minds = {"champion": champion, "start": stock.start}
        judged = [
            {"opponent": ring.opponent, "trained": index < len(training)}
            | judge(fight, index, ring, minds, judge_battles, pedigree.seed)
            for index, ring in enumerate([*training, *strangers] if judge_battles else [])
        ]
    name, history = scenario.tournament.name, course.pedigree.history
    if folder:
        folder.plot(f"{mind_name} on {name}", fitness_name, course.pedigree, judged)
    return Evolution(
        mind=_named(stock, champion, folder),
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
        faults=[fault.model_dump() for fault in faults.values()],
    )


def _check_sizes(*sizes: int) -> None:
    for size, (flag, (least, most)) in zip(sizes, _LIMITS.items(), strict=True):
        if not (isinstance(size, int) and least <= size <= most):
            raise InputError(f"--{flag} is a whole number from {least} to {most:,}, not {size}")


def _listed(given: Any) -> list[Any]:
    return list(given) if isinstance(given, list | tuple) else [given]


def _strangers(
    ring_for: Callable[..., Ring], judges: list[Entrant], training: list[Ring], battles: int
) -> list[Ring]:
    """A ring for each judge that the mind is not trained against."""
    rings = [ring_for(opponent=each) for each in judges]
    for each in USUAL_JUDGES[training[0].seat.slot] if battles and not judges else ():
        with suppress(InputError):  # It does not suit this scenario.
            rings.append(ring_for(opponent=each))
    known = [ring.enemies for ring in training]
    return [ring for ring in rings if ring.enemies not in known]


def _fingerprint(ring: Ring) -> str:
    """Of the scenario, without what is compared by itself or plays no part."""
    tournament = ring.plan.tournament
    apart: Any = dict.fromkeys(["name", "description", "seed", "battles"], True)
    apart["factions"] = {name: {ring.seat.slot} for name in tournament.factions}
    return _hash(tournament.model_dump(mode="json", exclude=apart, exclude_defaults=True))


def _hash(value: Any) -> str:
    text = json.dumps(value, default=lambda spec: spec.model_dump(exclude_defaults=True))
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@contextmanager
def _fighting(
    rings: list[Ring], fitness: Fitness, broker: str | None, jobs: int, cluster: str | None
) -> Iterator[Fight]:
    has_remotes = any(ring.plan.rehearsal.remote for ring in rings)
    if cluster and jobs > 1:
        raise InputError("a cluster's workers set the number of jobs: leave out --jobs")
    if cluster and has_remotes:
        raise InputError("a remote mind cannot play on a cluster")
    if cluster:
        require("distributed", "cluster")
        from vbattle_arena.cluster.heats import HeatCluster

        with HeatCluster(cluster, rings, fitness) as dask:
            yield dask.fight
        return
    if not COMPILED:
        logger.warning(UNCOMPILED_WARNING)
    if jobs > 1 and has_remotes:
        logger.warning("using one job: a remote mind cannot be shared among jobs")
    is_here = jobs == 1 or has_remotes
    with Arena(rings, fitness, broker=broker) if is_here else Jobs(rings, fitness, jobs) as arena:
        yield arena.fight


def _noting_faults(
    fight: Fight, faults: dict[tuple[str, str], Fault], heats: Sequence[Heat]
) -> list[Score]:
    scores = fight(heats)
    for fault in (fault for score in scores for fault in score.faults):
        if known := faults.get((fault.faction, fault.kind)):
            known.count += fault.count
        else:
            faults[fault.faction, fault.kind] = fault
            logger.warning("%s", describe_fault(fault))
    return scores


def _filed(name: str, champion: Individual) -> Champion:
    """Without the options that name code or look like secrets, which stay in the tournament."""
    shown = storable({"use": name} | champion.options)
    options = {
        key: value
        for key, value in champion.options.items()
        if shown[key] == value and key not in CODE_OPTIONS
    }
    genome = json.loads(champion.genome)
    return Champion(format="vbattle-champion", version=1, mind=name, options=options, genome=genome)


def _named(stock: Stock, champion: Individual, folder: Folder | None) -> dict[str, Any] | None:
    spec = stock.role.spec
    own = spec.model_dump(mode="json", exclude_defaults=True, exclude={"save", *spec.options})
    if folder is None:
        return own | champion.options if champion.genome == "null" else None
    filed = _filed("", champion).options
    left_out = {key: value for key, value in champion.options.items() if key not in filed}
    return own | left_out | {"load": str(folder.champion)}
