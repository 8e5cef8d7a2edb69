"""Whole commands, start-up included, each beside one that should cost about as much, or more.

Every figure is CPU time, and is the median over several rounds. Given the Python of another
release's environment, it also times three commands on a tiny input, there and here.
"""

import json
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.common import Figures, measure, medians, report, with_ratios
from benchmarks.scaling import inputs

RELEASES = [each for each in sys.argv[1:] if each != "--json"]
TINY = ("run duel", "run duel --battles 10", "report", "check duel")
RATIOS = {
    "ratio: 100 factions to 10": ("100,000 duels of 100 factions", "100,000 duels of 10 factions"),
    "ratio: verify to run, duels": ("verify 20,000 duels", "run 20,000 duels"),
    "ratio: verify to run, melee": ("verify melee", "run melee"),
}


def seconds(words: str, folder: str, python: str = sys.executable) -> float:
    return measure([python, "-m", "vbattle", *words.split()], Path(folder)).cpu_seconds


def one_round() -> Figures:
    figures = {}
    for factions in (10, 100):
        with TemporaryDirectory() as folder:
            fields = inputs.league(factions, 100_000, swap_sides=False, replays=None)
            Path(folder, "league.json").write_text(json.dumps(fields))
            figures[f"100,000 duels of {factions} factions"] = seconds("run league.json", folder)
    runs = {"20,000 duels": "duel --battles 20000 --set replays=all", "melee": "melee"}
    for name, words in runs.items():
        with TemporaryDirectory() as folder:
            figures[f"run {name}"] = seconds(f"run {words}", folder)
            figures[f"verify {name}"] = seconds("verify", folder)
    return figures


def tiny_round(release: str) -> Figures:
    figures = {}
    with TemporaryDirectory() as ours, TemporaryDirectory() as theirs:
        for words in TINY:
            figures[words] = seconds(words, ours)
            figures[f"{words}, in the other release"] = seconds(words, theirs, release)
    return figures


def main() -> None:
    figures = with_ratios(medians(one_round), RATIOS)
    for release in RELEASES:
        ratios = {f"ratio: {each}": (each, f"{each}, in the other release") for each in TINY}
        figures |= with_ratios(medians(partial(tiny_round, release), 5), ratios)
    report(figures)


if __name__ == "__main__":
    main()
