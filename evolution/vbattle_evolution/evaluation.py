"""Fights trials in this process."""

import json
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from statistics import fmean
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from pydantic import JsonValue

from vbattle_evolution.fitness import measure_for, tally_of
from vbattle_evolution.matchups import EvolvedSlot, Matchup
from vbattle_evolution.optimizers.parameters import Options
from vbattle_recorder.outcome_counts import fates_on, sides_of
from vbattle_runner.minds.errors import reported
from vbattle_runner.minds.factory import make_mind_from
from vbattle_runner.play.plan import RunPlan, Shard
from vbattle_runner.play.series import Series
from vbattle_runner.results import Totals
from vbattle_runner.tournament.setup_builder import MindRole
from vbattle_runner.workers.pool import Job, Worker
from vbattle_schemas.records.memory import as_json
from vbattle_schemas.records.results import Batch, Fault
from vbattle_world.mind import Mind, overrides

if TYPE_CHECKING:
    from vbattle_evolution.remote_minds import RemoteSeats


class Individual(NamedTuple):
    options: Options
    genome: str
    """As JSON, so that no mind can change what another is given."""


class Evaluation(NamedTuple):
    """One series of one individual in one ring. A trial is a heat against each opponent."""

    ring: int
    seed: int
    individual: Individual


class EvaluationResult(NamedTuple):
    fitness: float
    wins: int
    losses: int
    draws: int
    has_learner: bool
    saved: JsonValue
    faults: list[Fault]
    failure: str | None
    """Why the bred mind gave no order at all, if it gave none."""


Fight = Callable[[Sequence[Evaluation]], list[EvaluationResult]]


class Evaluator(Worker):
    """The worker of an evolution. A result depends on its evaluation alone, wherever it is run."""

    def __init__(self, corner: EvolvedSlot, broker: str | None, job: Job) -> None:
        """The job has the plan of each matchup, and the fitness as its `function`."""
        super().__init__()
        self._rings = [Matchup(plan, corner, "") for plan in job.plans]
        self._broker = broker
        self._measure = measure_for(job.function)

    def perform(
        self, item: list[Evaluation], report: Callable[[list[EvaluationResult]], None]
    ) -> None:
        report([self._fight(heat) for heat in item])

    @cached_property
    def _remote_seats(self) -> "RemoteSeats":
        from vbattle_evolution.remote_minds import RemoteSeats

        seats = self.resources.enter_context(RemoteSeats(self._rings, self._broker))
        seats.claim_names()
        return seats

    def _fight(self, heat: Evaluation) -> EvaluationResult:
        ring = self._rings[heat.ring]
        plan, mind = self._plan(heat)
        batches: list[Batch] = []
        shard = Shard(0, 0, plan.tournament.battles)
        series = Series(plan, shard, batches.append, {ring.role: mind} if mind else None)
        worths: list[float] = []
        if measure := self._measure:
            own = list(plan.tournament.factions).index(ring.corner.faction)
            series.driver.at_end.append(
                lambda lane: worths.append(measure(tally_of(lane.battle, lane.lineup.index(own))))
            )
        series.play()
        wins, losses, draws = _fates(batches, ring)
        stateless = plan.remotes.stateless() if plan.remotes else set()
        return EvaluationResult(
            fitness=fmean(worths) if measure else (wins + draws / 2) / (wins + losses + draws),
            wins=wins,
            losses=losses,
            draws=draws,
            has_learner=not stateless.issuperset(plan.roles.stateful),
            saved=_saved(mind),
            faults=[fault for batch in batches for fault in batch.faults],
            failure=series.failure_of(ring.role),
        )

    def _plan(self, heat: Evaluation) -> tuple[RunPlan, Mind | None]:
        """With the bred mind, unless that is remote."""
        ring, (options, genome) = self._rings[heat.ring], heat.individual
        role = ring.role
        plan = replace(ring.plan, seed=heat.seed)
        bred = _changed(role, **options | {"load": None})
        if plan.roles.remote:
            remotes = self._remote_seats.seated(heat.ring)
            plan = replace(plan, remotes=remotes)
            if role in plan.roles.remote:
                remotes.replace_role(bred, json.loads(genome))
                return plan, None
        return plan, make_mind_from(plan.loaded, bred, {}, json.loads(genome))


def _changed(role: MindRole, /, **changes: JsonValue) -> MindRole:
    return replace(role, spec=role.spec.model_copy(update=changes))


def _saved(mind: Mind | None) -> JsonValue:
    """Only a mind's own breeder has a use for it."""
    if mind is None or not overrides(mind, "breeder"):
        return None
    with reported("the bred mind cannot be saved"):
        saved: JsonValue = as_json(mind.save())
    return saved


def _fates(batches: Sequence[Batch], ring: Matchup) -> tuple[int, int, int]:
    """Its wins, losses and draws: of matches, if the scenario has rounds."""
    faction, rounds = ring.corner.faction, ring.plan.tournament.rounds
    if rounds > 1:
        totals = Totals(rounds)
        for batch in batches:
            totals.add(batch)
        record = totals.scoreboard.records()[faction]
        return record.matches_won, record.matches_lost, record.matches_drawn
    fates = np.concatenate([fates_on(sides_of(batch, faction), batch) for batch in batches])
    losses, draws, wins = np.bincount(fates + 1, minlength=3).tolist()
    return wins, losses, draws
