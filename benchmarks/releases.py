"""This checkout beside an earlier release and the peers, in one run.

`python -m benchmarks.releases PYTHON [WORKLOAD...]` takes the interpreter that has the release.
Rates are per second of CPU time, but for threads. With --count, callgrind also counts instructions.
"""

import argparse
import os
import re
import subprocess
import sys
from collections import defaultdict
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.common import HERE, measure, peer
from benchmarks.workloads import WORKLOADS
from vbattle_launch.servers import RabbitMQ

PEERS = {
    "vector-256": "smax-3m",
    "vector-256-copied": "smax-3m",
    "vector-melee": "magent2-raw-large",
    "melee": "magent2-raw-large",
    "parallel": "magent2-pettingzoo",
    "parallel-busy": "magent2-pettingzoo",
    "paper": "the C ceiling",
    "python": "openspiel-soccer",
}


def rates(python: str, name: str, folder: Path) -> dict[str, float]:
    return measure([python, HERE / "workloads.py", name], folder).output


def peer_rate(name: str, folder: Path) -> float:
    if name != "the C ceiling":
        return peer(name, 2)
    subprocess.run(["cc", "-O2", HERE / "duel_ceiling.c", "-o", folder / "ceiling"], check=True)
    return float(measure([folder / "ceiling", "400000"]).output["decisions_per_second"])


def one_round(name: str, release: str, folder: Path) -> dict[str, float]:
    if name.endswith("-threads"):
        one, two = (rates(sys.executable, each, folder)["wall"] for each in (name[:-8], name))
        return {"decisions/s": two, "to one thread": two / one}
    ours, theirs = (rates(python, name, folder)["cpu"] for python in (sys.executable, release))
    figures = {"decisions/s": ours, "the release's": theirs, "to the release": ours / theirs}
    if name == "vector-4096":
        figures["to 256 battles"] = ours / rates(sys.executable, "vector-256", folder)["cpu"]
    if rival := PEERS.get(name):
        figures[rival] = peer_rate(rival, folder)
        figures["to the peer"] = ours / figures[rival]
    return figures


def instructions(python: str, name: str, folder: Path) -> float:
    """For each decision."""
    callgrind = ["valgrind", "-q", "--tool=callgrind", "--instr-atstart=no"]
    line = [*callgrind, "--callgrind-out-file=counts", python, HERE / "workloads.py", name]
    decisions: int = measure([*line, "--counting"], folder).output["decisions"]
    small, large = (
        int(re.findall(r"totals: (\d+)", (folder / f"counts.{dump}").read_text())[0])
        for dump in (1, 2)
    )
    return (large - small) / decisions


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", type=os.path.abspath)
    parser.add_argument("workloads", nargs="*", default=list(WORKLOADS))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--count", action="store_true")
    given = parser.parse_args()
    for name in given.workloads:
        with ExitStack() as stack:
            folder = Path(stack.enter_context(TemporaryDirectory()))
            if name == "remote":
                os.environ["VBATTLE_BROKER"] = stack.enter_context(RabbitMQ()).url
            figures = defaultdict(list)
            for _ in range(given.rounds):
                for label, figure in one_round(name, given.python, folder).items():
                    figures[label].append(figure)
            if given.count and not name.endswith("-threads"):
                for label, python in {"instructions": sys.executable, "of": given.python}.items():
                    figures[label].append(instructions(python, name, folder))
        middles = {label: median(each) for label, each in figures.items()}
        shown = [f"{label} {x:,.{0 if x >= 100 else 2}f}" for label, x in middles.items()]
        print(f"{name}: {', '.join(shown)}", flush=True)


if __name__ == "__main__":
    main()
