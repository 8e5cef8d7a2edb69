"""What the benchmarks share: timing a command, running a peer, and printing ratios.

Run each from the repository's root, as in `python -m benchmarks.duels`.
"""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

HERE = Path(__file__).parent
PEERS_PYTHON = os.environ.get("VBATTLE_PEERS_PYTHON", "build/peers/bin/python")
"""The peers have an environment of their own, which `make bench` sets up."""

Figures = dict[str, float]
"""Measurements, by the label that each is printed with."""


@dataclass(frozen=True)
class Measured:
    """What a command printed, and what it cost."""

    printed: bytes
    cpu_seconds: float
    peak_megabytes: float

    @property
    def output(self) -> Any:
        """What it printed, as JSON."""
        return json.loads(self.printed)


def measure(command: Sequence[str | Path], folder: Path | None = None) -> Measured:
    """Run a command. Its CPU time is all of it: start-up and threads too."""
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1"}
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=folder, env=environment) as process:
        assert process.stdout is not None
        printed = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise SystemExit(f"{' '.join(map(str, command))} failed")
    kilobytes = usage.ru_maxrss / (1024 if sys.platform == "darwin" else 1)
    return Measured(printed, usage.ru_utime + usage.ru_stime, kilobytes / 1024)


def run(*arguments: str, folder: Path | None = None) -> Measured:
    """Measure `vbattle run` with these arguments."""
    return measure([sys.executable, "-m", "vbattle", "run", *arguments, "--json"], folder)


def peer(name: str, seconds: float = 3) -> float:
    """Return a peer simulator's decisions per second of CPU time."""
    if not Path(PEERS_PYTHON).exists():
        raise SystemExit(f"there is no {PEERS_PYTHON}: run `make bench`, which installs the peers")
    result = measure([PEERS_PYTHON, HERE / "peers.py", name, str(seconds)])
    return float(result.output["decisions_per_cpu_second"])


def medians(one_round: Callable[[], Figures], rounds: int = 3) -> Figures:
    """Return the median of each figure over several rounds.

    Divide these to get a ratio. The median of each round's own ratio would not be the quotient of
    the figures that are printed beside it.
    """
    results = [one_round() for _ in range(rounds)]
    return {name: median(each[name] for each in results) for name in results[0]}


def with_ratios(figures: Figures, quotients: dict[str, tuple[str, str]]) -> Figures:
    """Return the figures, and for each name in `quotients` the first figure over the second."""
    return figures | {name: figures[a] / figures[b] for name, (a, b) in quotients.items()}


def formatted(figure: float) -> str:
    """Return a figure with two decimals, or with none from 100 upwards."""
    return f"{figure:,.{0 if figure >= 100 else 2}f}"


def report(figures: Figures) -> None:
    """Print the figures, as one JSON object if the command line has --json."""
    if "--json" in sys.argv:
        print(json.dumps(figures))
        return
    for name, figure in figures.items():
        print(f"{formatted(figure):>14}  {name}")
