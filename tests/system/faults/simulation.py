"""A whole run through a storm of faults, and then through the calm after it."""

import random
from unittest import mock

import vbattle
from tests.support.simulated_run import Timeline, duel
from tests.system.faults import checks
from tests.system.faults.engine import Sitting
from tests.system.faults.network import Weather
from tests.system.faults.processes import Disk, MindProcess, RecorderProcess
from tests.system.faults.scenario import Scenario
from vbattle import Mind
from vbattle_broker.protocol import codec
from vbattle_broker.recording import envelopes

LONGEST_STORM_SECONDS = 60
RETURN_SECONDS = 5
"""Every mind must be back this soon after the last fault has had its effect."""
FINISH_SECONDS = 120
"""The run must be over this soon after the faults have healed."""
_MOST_SITTINGS = 3


class Forebear(Mind):
    def decide(self, view):
        return "wait", 1000

    def end(self, bout):
        self.memory |= checks.INHERITED


def make_disk(folder):
    """A database in which an earlier run has left each mind some memory."""
    red, blue = ({"use": f"{__name__}:Forebear", "memory": name} for name in ("alice", "bob"))
    vbattle.run(duel(red, battles=1), set={"factions.blue.mind": blue}, db=folder / "faults.db")
    return Disk(folder / "faults.db")


def simulate(seed, disk):
    """Raises AssertionError, with the seed, if a checker fails or the product raises."""
    simulation = Simulation(seed, disk)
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
    def __init__(self, seed, disk):
        self._dice = dice = random.Random(seed)
        self.scenario = scenario = Scenario.draw(dice)
        disk.reset()
        self.store = disk.store()
        self.sittings = []
        self.calm_at = None
        """From then on, no turn may be missed."""
        self.timeline = timeline = Timeline()
        self.weather = weather = Weather(timeline, dice, scenario.faults, scenario.latency_seconds)
        self.minds = [
            MindProcess(name, scenario.remembers, timeline, weather, dice)
            for name in scenario.names
        ]
        recorder = RecorderProcess(disk, timeline, weather)
        weather.mishaps |= {
            "death": lambda: dice.choice(self.minds).die(),
            "cut": lambda: dice.choice(self.minds).cut(),
            "stall": lambda: dice.choice(self.minds).stall(),
            "recorder": recorder.die,
            "database": recorder.lose_database,
            "kill": lambda: self._stop_engine(Sitting.kill),
            "interrupt": lambda: self._stop_engine(Sitting.interrupt),
        }
        timeline.after(LONGEST_STORM_SECONDS, weather.heal)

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
                self._let_messages_land()
                link = self.weather.broker.connect()
                number = len(self.sittings)
                sitting = Sitting(number, loaded, self.timeline, link, self._demand_end, self._step)
                self.sittings.append(sitting)
                sitting.play()
            self.weather.heal()
            self._let_messages_land()  # What comes after the end must change nothing.
            self.timeline.wait(1)

    def _is_finished(self):
        sitting = self.sittings[-1]
        if sitting.totals or not sitting.has_fought_all:
            return bool(sitting.totals)
        self.weather.heal()  # It was stopped at the very end, and its last record may yet arrive.
        self._let_messages_land()
        self.timeline.wait(RETURN_SECONDS)
        return any((run.key, run.status) == (self.key, "finished") for run in self.store.runs())

    def _let_messages_land(self):
        """They may wait in a queue for the next engine, but do not overtake what it sends."""
        self.timeline.wait(max(self.weather.landed_at - self.timeline.time, 0))

    def _stop_engine(self, how):
        if self.weather.healed_at is None and 0 < len(self.sittings) < _MOST_SITTINGS:
            how(self.sittings[-1])

    def _demand_end(self):
        healed_at = self.weather.healed_at
        is_due = healed_at is not None and self.timeline.time > healed_at + FINISH_SECONDS
        assert not is_due, "the run hangs, though every fault has healed"

    def _step(self, series, battle):
        scenario = self.scenario
        self.sittings[-1].wait(scenario.step_seconds)
        is_time = (series, battle) >= (scenario.games.series - 1, scenario.calm_battle)
        if is_time and self.calm_at is None:
            self._calm_down()

    def _calm_down(self):
        """The engine dawdles, or it would forfeit all that is left before a mind could return."""
        sitting = self.sittings[-1]
        self.weather.heal()
        sitting.wait(max(self.weather.landed_at - self.timeline.time, 0))
        for process in self.minds:
            process.host.say_hello()  # An engine that has no turn open does not call.
        deadline = self.timeline.time + RETURN_SECONDS
        channels = sitting.loop.channels.values()
        while True:
            sitting.wait(0.5)
            sitting.loop.wait_for_replies()
            if all(channel.present and not channel._check for channel in channels):
                break
            assert self.timeline.time < deadline, "a mind is not let back, though all has healed"
        self.calm_at = self.timeline.time
