"""Whole commands, start-up included, each beside one that should cost about as much, or more.

Every figure is CPU time, and is the median over several rounds. Given the Python of another
release's environment, it also times there the runs that are verified, and three commands on a tiny
input.
"""

import json
import sys
from functools import partial
from importlib.resources import files
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml

from benchmarks.common import Figures, measure, medians, report, with_ratios
from benchmarks.scaling import inputs

RELEASES = [each for each in sys.argv[1:] if each != "--json"]
TINY = ("run duel", "run duel --battles 10", "report", "check duel")
VERIFIED = {"20,000 duels": "duel --battles 20000 --set replays=all", "melee": "melee"}
RUNNERS = dict(zip([", in the other release"], RELEASES, strict=False)) | {"": sys.executable}
LEAGUES = {
    "": (True, False, ""),
    ", sides swapped": (True, True, ""),
    ", sides swapped, as JSON": (True, True, "--json"),
    ", one warrior": (False, False, ""),
}
"""Whether each faction has a warrior of its own, whether sides are swapped, and any option."""
RATIOS = {
    **{
        f"ratio: 100 factions to 10{kind}": (f"100 factions{kind}", f"10 factions{kind}")
        for kind in LEAGUES
    },
    **{
        f"ratio: verify to run, {name}{where}": (f"verify {name}", f"run {name}{where}")
        for name in VERIFIED
        for where in RUNNERS
    },
}


def seconds(words: str, folder: str, python: str = sys.executable) -> float:
    return measure([python, "-m", "vbattle", *words.split()], Path(folder)).cpu_seconds


def league(factions: int, own_warriors: bool, swap_sides: bool) -> inputs.Fields:
    """100,000 round-robin duels. Warriors differ only in name, so the fighting is the same."""
    fields = inputs.league(factions, 100_000, swap_sides=swap_sides, replays=None)
    if own_warriors:
        duellist = yaml.safe_load((files("vbattle") / "bundled/warriors/duellist.yaml").read_text())
        for name, faction in fields["factions"].items():
            faction["warriors"] = [duellist | {"name": f"duellist of {name}"}]
    return fields


def one_round() -> Figures:
    figures = {}
    for (kind, (*fields, option)), factions in product(LEAGUES.items(), (10, 100)):
        with TemporaryDirectory() as folder:
            Path(folder, "league.json").write_text(json.dumps(league(factions, *fields)))
            figures[f"{factions} factions{kind}"] = seconds(f"run league.json {option}", folder)
    for (name, words), (where, python) in product(VERIFIED.items(), RUNNERS.items()):
        with TemporaryDirectory() as folder:
            figures[f"run {name}{where}"] = seconds(f"run {words}", folder, python)
            if not where:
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
    figures = with_ratios(medians(one_round, 5), RATIOS)
    for release in RELEASES:
        ratios = {f"ratio: {each}": (each, f"{each}, in the other release") for each in TINY}
        figures |= with_ratios(medians(partial(tiny_round, release), 11), ratios)
    report(figures)


if __name__ == "__main__":
    main()
