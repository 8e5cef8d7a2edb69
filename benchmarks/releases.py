"""This checkout beside an earlier release and the peers, in one run.

`python -m benchmarks.releases PYTHON [WORKLOAD...]` takes the interpreter that has the release.
Rates are medians, per second of CPU time, or for threads by the wall clock. A ratio is the quotient
of two of those medians. With --count, callgrind also counts instructions.
"""

import argparse
import os
import re
import subprocess
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import HERE, Figures, formatted, measure, medians, peer
from benchmarks.workloads import WORKLOADS
from vbattle_launch.servers import RabbitMQ

PEERS = {
    "vector-melee": "magent2-raw-large",
    "melee": "magent2-raw-large",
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


def one_round(name: str, release: str, folder: Path) -> Figures:
    """Return this checkout's rate first, and then each rate that it is compared with."""
    if name.endswith("-threads"):
        names = {"two threads": name, "one thread": name.removesuffix("-threads")}
        return {label: rates(sys.executable, each, folder)["wall"] for label, each in names.items()}
    pythons = {"this checkout": sys.executable, "the release": release}
    figures = {label: rates(python, name, folder)["cpu"] for label, python in pythons.items()}
    if name == "vector-4096":
        figures["256 battles"] = rates(sys.executable, "vector-256", folder)["cpu"]
    if rival := PEERS.get(name):
        figures[rival] = peer_rate(rival, folder)
    return figures


def describe(figures: Figures) -> str:
    """Return the rates, each but the first with the ratio of the first to it."""
    (label, ours), *others = figures.items()
    compared = [f"{name} {formatted(rate)} ({ours / rate:.2f}x)" for name, rate in others]
    return "; ".join([f"{label} {formatted(ours)} decisions/s", *compared])


def instructions(python: str, name: str, folder: Path) -> float:
    """Return the number of instructions for each decision."""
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
    arguments = parser.parse_args()
    for name in arguments.workloads:
        with ExitStack() as stack:
            folder = Path(stack.enter_context(TemporaryDirectory()))
            if name == "remote":
                os.environ["VBATTLE_BROKER"] = stack.enter_context(RabbitMQ()).url
            line = describe(
                medians(partial(one_round, name, arguments.python, folder), arguments.rounds)
            )
            if arguments.count and not name.endswith("-threads"):
                ours, theirs = (
                    instructions(p, name, folder) for p in (sys.executable, arguments.python)
                )
                line += f"; {formatted(ours)} instructions each, against {formatted(theirs)}"
        print(f"{name}: {line}", flush=True)


if __name__ == "__main__":
    main()
