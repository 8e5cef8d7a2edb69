"""What must be true of a simulated run when it is over."""

from collections import Counter
from functools import cache

from tests.support.simulated_run import BatchList
from tests.system.faults.scenario import HARMFUL, MINDS
from vbattle_runner.tournament.loader import load_tournament
from vbattle_runner.tournament_runner import TournamentRunner
from vbattle_schemas.records.results import RESULT_COLUMNS

EARLIER_MEMORY = {"obsolete": True, "kept": [1, 2]}
"""The memory that each remote mind has when the run begins."""

_NUMBER, _DIGEST = map(RESULT_COLUMNS.index, ("number", "digest"))


def check(simulation):
    stored = {battle.key: battle for battle in simulation.store.battles(simulation.key)}
    fought = _fought(simulation)
    _check_battles(simulation, stored, fought)
    _check_faults(simulation, stored, fought)
    _check_deadlines(simulation)
    _check_absences(simulation, stored)
    for process in simulation.minds:
        _check_bouts(simulation, process)
        _check_memory(simulation, process)


def _digests(batches):
    return {
        (batch.series, int(row[_NUMBER])): f"{row[_DIGEST]:016x}"
        for batch in batches
        for row in batch.results
    }


@cache
def _in_process(workload):
    """The run's digest, and each battle's, with no broker at all."""
    mind, batches = f"{MINDS}:SigningMind", BatchList()
    with TournamentRunner(load_tournament(workload.tournament(mind, mind))) as run:
        run.sinks.append(batches)
        run.play()
    return run.totals.digest, _digests(batches)


def _fought(simulation):
    """Each battle's digest and its sitting. A later sitting replays what was not stored."""
    return {
        key: (digest, sitting)
        for sitting in simulation.sittings
        if sitting.key == simulation.key
        for key, digest in _digests(sitting.batches).items()
    }


def _check_battles(simulation, stored, fought):
    digest, digests = _in_process(simulation.scenario.workload)
    run = simulation.store.run(simulation.key)
    assert run.status == "finished", "the run is not stored as finished"
    assert stored.keys() == digests.keys(), "a battle is lost"
    counted = sum(outcome.battles for outcome in simulation.store.outcomes(simulation.key))
    assert counted == len(digests), f"{len(digests)} battles are counted as {counted}"
    decisions = sum(battle.decisions for battle in stored.values())
    assert run.decisions == decisions, "the run's decisions are not the sum of its battles'"
    for key, (as_fought, sitting) in fought.items():
        assert stored[key].digest == as_fought, f"battle {key} is not stored as it was fought"
        if not sitting.missed[key]:
            assert as_fought == digests[key], f"battle {key} is not the in-process one"
    if not any(sitting.missed[key] for key, (_, sitting) in fought.items()):
        assert run.digest == digest, "the digest is not the in-process one"


def _check_faults(simulation, stored, fought):
    scenario = simulation.scenario
    faults = simulation.store.faults(simulation.key)
    observed = Counter()
    for key, (_, sitting) in fought.items():
        for kind, counts in (("late", sitting.missed[key]), ("illegal", sitting.refused[key])):
            observed.update({(faction, kind): count for faction, count in counts.items()})
    remote = [fault for fault in faults if fault.faction == "red" or scenario.blue]
    counted = {(fault.faction, fault.kind): fault.count for fault in remote}
    assert counted == observed, f"the faults {dict(observed)} are stored as {counted}"
    total = sum(fault.count for fault in faults)
    assert total == sum(battle.faults for battle in stored.values()), "faults do not add up"
    if totals := simulation.sittings[-1].totals:
        reported = sum(fault.count for fault in totals.counts.faults)
        assert (totals.battles, reported) == (len(stored), total), (
            "the report is not what is stored"
        )


def _check_deadlines(simulation):
    missed_at = [time for sitting in simulation.sittings for time in sitting.missed_at]
    if missed_at:
        assert simulation.scenario.may_miss_turns, "a mind lost a turn to no fault of its own"
        recovered_at = simulation.recovered_at
        assert recovered_at is None or max(missed_at) <= recovered_at, (
            "a turn is missed after recovery"
        )


def _check_absences(simulation, stored):
    scenario, recovered_at = simulation.scenario, simulation.recovered_at
    if not scenario.forfeits:
        assert all(each.reason != "forfeit" for each in stored.values()), "a battle is forfeited"
    for sitting in (each for each in simulation.sittings if each.gave_up_at):
        assert not scenario.faults.keys().isdisjoint(HARMFUL), "a mind that was there was absent"
        had_recovered = recovered_at is not None and sitting.gave_up_at > recovered_at
        assert sitting.met_a_restart or not had_recovered, "the run stopped after recovery"


def _check_bouts(simulation, process):
    for mind in process.minds:
        assert len(set(mind.begun)) == len(mind.begun), "a mind began a battle twice"
        assert len(set(mind.ended)) == len(mind.ended), "a mind ended a battle twice"
    # A turn that is lost or overtaken, and then missed, takes its updates with it.
    counts = simulation.network.counts
    if _ended_well(simulation) and not any(counts[each] for each in ("lose", "reorder", "broker")):
        for mind in process.latest.values():
            assert sorted(mind.ended) == sorted(mind.begun), "a mind never heard a battle's end"


def _check_memory(simulation, process):
    stored = simulation.store.recall(process.name)
    assert stored["kept"] == EARLIER_MEMORY["kept"], "an earlier run's memory is lost"
    for role, count in stored.items():
        if type(count) is int:
            battles = sum(key.rpartition(" ")[0] == role for key in stored)
            assert count <= battles, f"memory counts {battles} battles as {count}"
    if not (simulation.scenario.remembers and _ended_well(simulation)):
        return
    learned = {
        (each.faction, each.path): each.parameters
        for each in simulation.store.learned(simulation.key)
    }
    for role, mind in process.latest.items():
        assert learned.get(role) == mind.save(), "what a mind learned is lost"
        assert mind.memory.items() <= stored.items(), f"{mind.memory} is stored as {stored}"
        assert "obsolete" in mind.memory or "obsolete" not in stored, "a deleted key is back"


def _ended_well(simulation):
    """Otherwise the minds may have been away for the last turn, which collects what they have."""
    return simulation.recovered_at is not None and simulation.sittings[-1].batches
