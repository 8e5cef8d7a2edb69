"""A user's project with learners of every kind, and ways to see what its runs stored."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager

from tests.support.runs import tournament, write
from vbattle_recorder.store import Store
from vbattle_schemas.errors import VBattleError
from vbattle_schemas.records.results import BattleFilter

STALL_AT = 300
PUPIL = f"""
import os, pathlib, time
import vbattle

class Pupil(vbattle.Mind):
    '''Its choices depend on its parameters, its memory, and the memory that the run found.'''

    def __init__(self):
        self.worth = {{"jab": 0.0, "guard": 0.0}}
        self.runs = self.memory["runs"] = self.memory.get("runs", 0) + 1
        self.counts = self.memory.setdefault("counts", {{"battles": 0}})

    def begin(self, bout):
        stall = os.environ.get("PUPIL_STALL")
        if stall and bout.number % 70 == 10:
            time.sleep(0.26)  # Long enough for a checkpoint to fall due.
        if stall and bout.number == {STALL_AT}:
            pathlib.Path(stall, str(os.getpid())).touch()
            time.sleep(300)
        self.memory.pop(f"in {{bout.number - 1}}", None)
        self.memory[f"in {{bout.number}}"] = True

    def decide(self, view):
        from habits import whim

        if view.tick == 0 and view.bout.number % 7 == 0:
            return "fireball"
        if whim(self.counts["battles"] + self.runs + view.tick):
            return view.dice.choice(view.verbs)
        view.bout.scratch["blow"] = blow = max(self.worth, key=self.worth.get)
        return blow if blow in view.verbs else "rest"

    def end(self, bout):
        blow = bout.scratch.get("blow", "jab")
        self.worth[blow] += 0.1 * (bout.reward - self.worth[blow])
        self.counts["battles"] += 1

    def save(self):
        return self.worth

    def load(self, parameters):
        self.worth = parameters

class Mute(Pupil):
    save, load = vbattle.Mind.save, vbattle.Mind.load
"""
HABITS = """
import pathlib

PERIOD = int((pathlib.Path(__file__).parent / "period.txt").read_text())

def whim(number):
    return number % PERIOD == 0
"""
EAGER = """
import signal
import vbattle_runner.tournament_runner
from vbattle.cli import main

signal.signal(signal.SIGINT, signal.default_int_handler)
vbattle_runner.tournament_runner.SAVE_SECONDS = 0
main()
"""


def project(folder, mind="pupil.py:Pupil", **fields):
    """Returns the path of its tournament."""
    folder.mkdir(exist_ok=True)
    (folder / "pupil.py").write_text(PUPIL)
    (folder / "habits.py").write_text(HABITS)
    (folder / "period.txt").write_text("3")
    fields = {"battles": 400, "series": 2, "replays": 40, "stop": {"ticks": 16}} | fields
    return write(folder, tournament(mind, "wolf", "tersq", **fields))


def stored(database):
    """All that a database holds of its only run, but for the run's key and any times."""
    with Store(database) as store:
        [run] = store.runs()
        kept = store.battles(run.key, BattleFilter(has_replay=True), limit=10**6)
        owners = (f"a/pupil.py:{name}" for name in ("Pupil", "Mute"))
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
    keys = ("digest", "battles", "decisions", "standings", "pairwise")
    return json.loads(json.dumps({key: results[key] for key in keys}))


def checkpoints(database):
    try:
        with Store(database) as store:
            return store.progress(store.run().key).checkpoints
    except VBattleError:
        return []


def eventually(condition):
    deadline = time.monotonic() + 180
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.1)
    return result


@contextmanager
def started(*arguments, cwd, before="", **environment):
    """`vbattle`, saving its minds at every checkpoint. It is killed on leaving."""
    with subprocess.Popen(
        [sys.executable, "-c", before + EAGER, *map(str, arguments)],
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
