"""Duels, beside a bare C loop and OpenSpiel. Each rate is per second of CPU time."""

import subprocess
import tempfile
from pathlib import Path

from benchmarks.common import HERE, Figures, measure, medians, peer, report, run, with_ratios

TRIVIAL_MIND = """
import vbattle

class Trivial(vbattle.Mind):
    def decide(self, view):
        return view.dice.choice(view.verbs)
"""

RATIOS = {
    "ratio: paper to the ceiling": ("decisions/s: paper --db none", "decisions/s: the C ceiling"),
    "ratio: CPU time stored to not stored": (
        "CPU seconds: paper, stored",
        "CPU seconds: paper, not stored",
    ),
    "ratio: the Python mind to openspiel-soccer": (
        "decisions/s: a Python mind on both sides",
        "decisions/s: openspiel-soccer",
    ),
}


def one_round(folder: Path) -> Figures:
    ceiling = measure([folder / "ceiling", "1000000"]).output["decisions_per_second"]
    unstored = run("paper", "--db", "none")
    stored = run("paper", "--db", "paper.db", folder=folder)
    tenth = run("paper", "--series", "1", "--db", "tenth.db", folder=folder)
    trivial = f"mind={folder / 'trivial.py'}"
    minds = [f"--set=factions.{faction}.{trivial}" for faction in ("red", "blue")]
    python = run("duel", "--battles", "100000", "--db", "none", *minds)
    soccer = peer("openspiel-soccer")
    rate = unstored.output["decisions"] / unstored.cpu_seconds
    python_rate = python.output["decisions"] / python.cpu_seconds
    for database in folder.glob("*.db*"):
        database.unlink()
    return {
        "decisions/s: the C ceiling": ceiling,
        "decisions/s: paper --db none": rate,
        "CPU seconds: paper, stored": stored.cpu_seconds,
        "CPU seconds: paper, not stored": unstored.cpu_seconds,
        "peak MB: 200,000 battles stored": tenth.peak_megabytes,
        "peak MB: 2,000,000 battles stored": stored.peak_megabytes,
        "decisions/s: openspiel-soccer": soccer,
        "decisions/s: a Python mind on both sides": python_rate,
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        subprocess.run(["cc", "-O2", HERE / "duel_ceiling.c", "-o", folder / "ceiling"], check=True)
        (folder / "trivial.py").write_text(TRIVIAL_MIND)
        report(with_ratios(medians(lambda: one_round(folder)), RATIOS))


if __name__ == "__main__":
    main()
