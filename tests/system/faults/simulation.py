"""A whole run, first with faults and then after they have healed."""

import random
from unittest import mock

import vbattle
from tests.support.simulated_run import SimulatedClock, duel
from tests.system.faults import checks
from tests.system.faults.engine import EngineProcess
from tests.system.faults.network import FaultyNetwork
from tests.system.faults.processes import DatabaseFile, MindProcess, RecorderProcess
from tests.system.faults.scenario import Scenario
from vbattle import Mind
from vbattle_broker.protocol import codec
from vbattle_broker.recording import envelopes

MAX_FAULTY_SECONDS = 60
RETURN_SECONDS = 5
"""Every mind must be back this soon after the last fault has had its effect."""
FINISH_SECONDS = 120
"""The run must be over this soon after the faults have healed."""
_MAX_SITTINGS = 3


class EarlierMind(Mind):
    """The mind of an earlier run, which leaves some memory."""

    def decide(self, view):
        return "wait", 1000

    def end(self, bout):
        self.memory |= checks.EARLIER_MEMORY


def make_database(folder):
    """A database in which an earlier run has left each mind some memory."""
    red, blue = ({"use": f"{__name__}:EarlierMind", "memory": name} for name in ("alice", "bob"))
    vbattle.run(duel(red, battles=1), set={"factions.blue.mind": blue}, db=folder / "faults.db")
    return DatabaseFile(folder / "faults.db")


def simulate(seed, database):
    """Run one seed. Raises AssertionError, with the seed, if a check fails or the code raises."""
    simulation = Simulation(seed, database)
    try:
        simulation.run()
        checks.check(simulation)
    except Exception as error:
        raise AssertionError(
            f"seed {seed}: {type(error).__name__}: {error}\n{simulation.scenario}\n"
            f"To see its messages: python -m tests.system.faults.sweep --first {seed} --trace"
        ) from error
    return simulation


class Simulation:
    """The engine, the minds, the recorder and the network of one seed."""

    def __init__(self, seed, database):
        self._rng = rng = random.Random(seed)
        self.scenario = scenario = Scenario.draw(rng)
        database.reset()
        self.store = database.store()
        self.sittings = []
        self.recovered_at = None
        """From then on, no turn may be missed."""
        self.timeline = timeline = SimulatedClock()
        self.network = network = FaultyNetwork(
            timeline, rng, scenario.faults, scenario.latency_seconds
        )
        self.minds = [
            MindProcess(name, scenario.remembers, timeline, network, rng) for name in scenario.names
        ]
        recorder = RecorderProcess(database, timeline, network)
        network.injectors |= {
            "death": lambda: rng.choice(self.minds).die(),
            "cut": lambda: rng.choice(self.minds).disconnect(),
            "stall": lambda: rng.choice(self.minds).stall(),
            "recorder": recorder.die,
            "database": recorder.lose_database,
            "kill": lambda: self._stop_engine(EngineProcess.kill),
            "interrupt": lambda: self._stop_engine(EngineProcess.interrupt),
        }
        timeline.after(MAX_FAULTY_SECONDS, network.heal)

    @property
    def key(self):
        return self.sittings[-1].key

    def run(self):
        scenario = self.scenario
        loaded = scenario.load()
        with (
            mock.patch.object(codec, "MAX_BODY_BYTES", scenario.frame_bytes),
            mock.patch.object(envelopes, "PART_BYTES", scenario.frame_bytes),
        ):
            while not (self.sittings and self._is_finished()):
                self._wait_for_arrivals()
                transport = self.network.broker.connect()
                number = len(self.sittings)
                sitting = EngineProcess(
                    number, loaded, self.timeline, transport, self._check_progress, self._step
                )
                self.sittings.append(sitting)
                sitting.play()
            self.network.heal()
            self._wait_for_arrivals()  # What comes after the end must change nothing.
            self.timeline.wait(1)

    def _is_finished(self):
        sitting = self.sittings[-1]
        if sitting.totals or not sitting.has_fought_all:
            return bool(sitting.totals)
        self.network.heal()  # It was stopped at the very end, and its last record may yet arrive.
        self._wait_for_arrivals()
        self.timeline.wait(RETURN_SECONDS)
        return any((run.key, run.status) == (self.key, "finished") for run in self.store.runs())

    def _wait_for_arrivals(self):
        """They may wait in a queue for the next engine, but do not overtake what it sends."""
        self.timeline.wait(max(self.network.all_arrived_at - self.timeline.time, 0))

    def _stop_engine(self, how):
        if self.network.healed_at is None and 0 < len(self.sittings) < _MAX_SITTINGS:
            how(self.sittings[-1])

    def _check_progress(self):
        healed_at = self.network.healed_at
        is_due = healed_at is not None and self.timeline.time > healed_at + FINISH_SECONDS
        assert not is_due, "the run hangs, though every fault has healed"

    def _step(self, series, battle):
        scenario = self.scenario
        self.sittings[-1].wait(scenario.step_seconds)
        is_time = (series, battle) >= (scenario.workload.series - 1, scenario.healing_battle)
        if is_time and self.recovered_at is None:
            self._recover()

    def _recover(self):
        """Heal, and hold the engine, or it would forfeit the rest before a mind could return."""
        sitting = self.sittings[-1]
        self.network.heal()
        sitting.wait(max(self.network.all_arrived_at - self.timeline.time, 0))
        for process in self.minds:
            process.client.say_hello()  # An engine that has no turn open does not call.
        deadline = self.timeline.time + RETURN_SECONDS
        channels = sitting.loop.channels.values()
        while True:
            sitting.wait(0.5)
            sitting.loop.wait_for_replies()
            if all(channel.is_present and not channel._handshake.check for channel in channels):
                break
            assert self.timeline.time < deadline, "a mind is not let back, though all has healed"
        self.recovered_at = self.timeline.time
