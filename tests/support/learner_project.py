"""A user's project with learners of every kind, and ways to see what its runs stored."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager

from tests.support.runs import tournament, write
from vbattle_recorder.store import Store
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.records.results import BattleFilter

STALL_AT = 300
LEARNER = f"""
import os, pathlib, time
import vbattle

class Learner(vbattle.Mind):
    '''Its choices depend on its parameters, its memory, and the memory that the run found.'''

    def __init__(self):
        self.values = {{"jab": 0.0, "guard": 0.0}}
        self.runs = self.memory["runs"] = self.memory.get("runs", 0) + 1
        self.counts = self.memory.setdefault("counts", {{"battles": 0}})

    def begin(self, bout):
        stall = os.environ.get("LEARNER_STALL")
        if stall and bout.number % 70 == 10:
            time.sleep(0.26)  # Long enough for a checkpoint to fall due.
        if stall and bout.number == {STALL_AT}:
            pathlib.Path(stall, str(os.getpid())).touch()
            time.sleep(300)
        self.memory.pop(f"in {{bout.number - 1}}", None)
        self.memory[f"in {{bout.number}}"] = True

    def decide(self, view):
        from helper import explores

        if view.tick == 0 and view.bout.number % 7 == 0:
            return "fireball"
        if explores(self.counts["battles"] + self.runs + view.tick):
            return view.dice.choice(view.verbs)
        view.bout.scratch["verb"] = verb = max(self.values, key=self.values.get)
        return verb if verb in view.verbs else "rest"

    def end(self, bout):
        verb = bout.scratch.get("verb", "jab")
        self.values[verb] += 0.1 * (bout.reward - self.values[verb])
        self.counts["battles"] += 1

    def save(self):
        return self.values

    def load(self, parameters):
        self.values = parameters

class Unsavable(Learner):
    save, load = vbattle.Mind.save, vbattle.Mind.load
"""
HELPER = """
import pathlib

PERIOD = int((pathlib.Path(__file__).parent / "period.txt").read_text())

def explores(number):
    return number % PERIOD == 0
"""
ALWAYS_SAVING_MAIN = """
import signal
import vbattle_runner.tournament_runner
from vbattle.cli import main

signal.signal(signal.SIGINT, signal.default_int_handler)
vbattle_runner.tournament_runner.SAVE_SECONDS = 0
main()
"""


def project(folder, mind="learner.py:Learner", **fields):
    """Write a tournament of three learners, and return its path."""
    folder.mkdir(exist_ok=True)
    (folder / "learner.py").write_text(LEARNER)
    (folder / "helper.py").write_text(HELPER)
    (folder / "period.txt").write_text("3")
    fields = {"battles": 400, "series": 2, "replays": 40, "stop": {"ticks": 16}} | fields
    return write(folder, tournament(mind, "wolf", "tersq", **fields))


def stored(database):
    """All that a database holds of its only run, but for the run's key and any times."""
    with Store(database) as store:
        [run] = store.runs()
        kept = store.battles(run.key, BattleFilter(has_replay=True), limit=10**6)
        owners = (f"a/learner.py:{name}" for name in ("Learner", "Unsavable"))
        return {
            "run": run.model_dump(include={"status", "digest", "decisions", "seed"}),
            "done": store.battles_done(run.key),
            "battles": store.battles(run.key, limit=10**6),
            "outcomes": store.outcomes(run.key),
            "events": [store.replay(run.key, *each.key).events.tobytes() for each in kept],
            "faults": [(each.faction, each.kind, each.count) for each in store.faults(run.key)],
            "learned": [store.learned(run.key, series) for series in range(run.series)],
            "memory": [store.recall(owner) for owner in owners],
        }


def summary(results):
    """The parts of some results that an interrupted run must share with an unbroken one."""
    keys = ("digest", "battles", "decisions", "standings", "pairwise")
    return json.loads(json.dumps({key: results[key] for key in keys}))


def checkpoints(database):
    """The checkpoints of a database's only run. Empty if there is no run yet."""
    try:
        with Store(database) as store:
            return store.progress(store.run().key).checkpoints
    except VBattleError:
        return []


@contextmanager
def vbattle_process(*arguments, cwd, before="", **environment):
    """A `vbattle` process that saves its minds at every checkpoint, and is killed afterwards.

    It runs the code in `before` first.
    """
    with subprocess.Popen(
        [sys.executable, "-c", before + ALWAYS_SAVING_MAIN, *map(str, arguments)],
        cwd=cwd,
        env=os.environ | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            yield process
        finally:
            process.kill()
