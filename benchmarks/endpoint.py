"""The JavaScript starter on the embedded endpoint, beside RabbitMQ and beside a built-in mind.

Every figure is by the wall clock, and is the median over several rounds. Given the Python of
another release's environment, it also measures that release, with its own starter, on RabbitMQ.
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from benchmarks.common import Figures, medians, report, with_ratios
from vbattle_launch.servers import RabbitMQ

ROUNDS = 5
RELEASES = [each for each in sys.argv[1:] if each != "--json"]
BATTLES = {1: 150, 512: 16_384}  # By lanes.


def vbattle(python: str, folder: Path, *arguments: str) -> str:
    command = [python, "-m", "vbattle", *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def run(python: str, folder: Path, *arguments: str) -> Any:
    results = json.loads(
        vbattle(python, folder, "run", "alice/tournament.yaml", "--json", *arguments)
    )
    if results["faults"]:
        raise SystemExit(f"the starter made faults: {results['faults']}")
    return results


def rate(python: str, folder: Path, lanes: int, *arguments: str) -> float:
    sizes = [f"--battles={BATTLES[lanes]}", f"--set=lanes={lanes}", "--set=replays=0"]
    results = run(python, folder, "--db=none", *sizes, *arguments)
    return float(results["decisions"] / results["seconds"])


def seconds_for_two_battles(folder: Path, *arguments: str) -> float:
    started = time.perf_counter()
    run(sys.executable, folder, "--battles=2", *arguments)
    return time.perf_counter() - started


def label(lanes: int, where: str) -> str:
    return f"decisions/s: lanes {lanes}, {where}"


def one_round(ours: Path, theirs: Path, broker: str) -> Figures:
    figures = {
        "seconds for two battles: the starter": seconds_for_two_battles(ours),
        "seconds for two battles: fencer": seconds_for_two_battles(
            ours, "--set=factions.mine.mind=fencer"
        ),
    }
    for lanes in BATTLES:
        figures[label(lanes, "endpoint")] = rate(sys.executable, ours, lanes)
        figures[label(lanes, "RabbitMQ")] = rate(sys.executable, ours, lanes, broker)
    for python in RELEASES:
        figures[label(512, "the other release")] = rate(python, theirs, 512, broker)
    return figures


def main() -> None:
    ratios = {"ratio: endpoint to RabbitMQ, lanes 1": (label(1, "endpoint"), label(1, "RabbitMQ"))}
    with TemporaryDirectory() as ours, TemporaryDirectory() as theirs, RabbitMQ() as broker:
        for python, folder in zip([sys.executable, *RELEASES], (ours, theirs), strict=False):
            vbattle(python, Path(folder), "init", "alice", "--language", "javascript")
        flag = f"--broker={broker.url}"
        figures = medians(lambda: one_round(Path(ours), Path(theirs), flag), ROUNDS)
    for where in ("endpoint", "RabbitMQ") if RELEASES else ():
        pair = label(512, where), label(512, "the other release")
        ratios[f"ratio: {where} to the other release, lanes 512"] = pair
    report(with_ratios(figures, ratios))


if __name__ == "__main__":
    main()
