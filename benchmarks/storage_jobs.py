"""The jobs that `benchmarks.storage` times, written so that version 0.1.0 can run them too.

`python storage_jobs.py JOB ARGUMENT...` prints the job's figures as JSON. Start-up is left out.
"""

import atexit
import json
import os
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from importlib import import_module
from typing import Any
from unittest.mock import patch

import psutil

import vbattle
from vbattle_recorder.store import Store

IS_OLD = vbattle.__version__ == "0.1.0"
SERIES = 4
BATTLES = 200_000


def cpu_seconds(job: Callable[[], object]) -> float:
    started = time.process_time()
    job()
    return time.process_time() - started


def tree_seconds(pid: int) -> float:
    """The CPU time of a process and of all that it has started."""
    root = psutil.Process(pid)
    return sum(sum(each.cpu_times()[:4]) for each in [root, *root.children(recursive=True)])


def fought(tournament: str, **options: Any) -> tuple[Any, list[Any]]:
    """A run and its batches, as this version cuts them. Fighting is too noisy to subtract."""
    batches: list[Any] = []
    with patch.object(Store, "write", lambda _, batch: batches.append(batch)):
        vbattle.run(tournament, series=1, db=f"{os.getpid()}.db", **options)
    with Store(f"{os.getpid()}.db") as store:
        return store.run().model_copy(update={"status": "running"}), batches


def store_batches(db: str, run: Any, batches: list[Any], pids: dict[str, int]) -> dict[str, float]:
    """The CPU time that storing takes in this process, and in each of the named ones."""
    if db.startswith("stomp:"):
        from vbattle_broker.transport import connect

        module = "vbattle_arena.recording" if IS_OLD else "vbattle_runner.recorder_service"
        transport = connect(db)
        atexit.register(transport.close)
        sink: Any = import_module(module).RemoteRecorder(transport)
        settle = sink.flush
    else:
        sink = Store(db)
        settle = sink.close
    sink.start(run)
    settle()
    before = {name: tree_seconds(pid) for name, pid in pids.items()}
    own = cpu_seconds(lambda: (list(map(sink.write, batches)), settle()))
    others = {name: tree_seconds(pid) - before[name] for name, pid in pids.items()}
    sink.finish(run.model_copy(update={"status": "finished"}))
    return {"engine": own} | others


def results(db: str, pids: str = "{}") -> dict[str, float]:
    """Microseconds to store the result of one of the paper's duels."""
    run, batches = fought("paper", battles=BATTLES, set={"replays": 0})
    many = [
        replace(batch, series=series, learned=[]) for series in range(SERIES) for batch in batches
    ]
    seconds = store_batches(db, run, many, json.loads(pids))
    return {name: each * 1e6 / (SERIES * BATTLES) for name, each in seconds.items()}


def events(tournament: str, db: str, pids: str = "{}") -> dict[str, float]:
    """The seconds to store a run that keeps every battle, and its number of events."""
    run, batches = fought(tournament)
    count = sum(len(replay.events) for batch in batches for replay in batch.replays)
    seconds = store_batches(db, run, batches, json.loads(pids))
    return {"seconds": sum(seconds.values()), "events": count}


def frame(table: str, db: str) -> dict[str, float]:
    vbattle.frame(table="standings", db=db)
    return {"seconds": cpu_seconds(lambda: vbattle.frame(table=table, db=db))}


def replay(db: str) -> dict[str, float]:
    """The seconds that the viewer takes to answer a request for the first battle."""
    from vbattle_gui.results import replay_response

    with Store(db) as store:
        run = store.run().key
        return {"seconds": cpu_seconds(lambda: replay_response(store.replay(run, 0, 0)))}


def command(*words: str) -> dict[str, float]:
    """Run a command. `benchmarks.common.measure` takes its time and memory, with start-up."""
    from vbattle.cli import main

    with patch.object(sys, "argv", ["vbattle", *words]), patch.object(sys, "stdout", sys.stderr):
        try:
            main()
        except SystemExit as stop:
            return {"status": float(stop.code or 0)}
    return {"status": 0}


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
