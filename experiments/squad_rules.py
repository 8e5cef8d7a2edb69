"""The win rates of the default squad rules, and of rules that are evolved from them."""

import sys
import tempfile
from argparse import Namespace
from pathlib import Path
from statistics import fmean
from typing import Any

import vbattle
from reporting import Claim, Findings, Heading, Measure, Parser, mean_of, plain, report, seeds_of

SIZES = {"generations": 26, "population": 16, "battles": 14}
QUICK_SIZES = {"generations": 1, "population": 4, "battles": 1}
OTHER_MAPS = 4
FIRST_OTHER_MAP = 2**31
TEST_SEED_OFFSET = 2**32  # So that no test battle played a part in evolution.


def win_rate(red: Any, blue: Any, battles: int, seed: int, **changes: Any) -> float:
    """The share of `squads` that red's commander wins. A draw is not a win."""
    factions = {
        "red": {"mind": "soldier", "commander": red},
        "blue": {"mind": "soldier", "commander": blue},
    }
    changes |= {"factions": factions, "replays": 0}
    battles, seed = max(battles, 2), seed + TEST_SEED_OFFSET
    results = vbattle.run("squads", battles=battles, seed=seed, set=changes, strict=True)
    return float(results.standing("red")["wins"] / battles)


def against_baselines(commander: Any, battles: int, seed: int) -> dict[str, float]:
    return {
        "captain": win_rate(commander, "captain", battles // 2, seed),
        "no commander": win_rate(commander, None, battles // 2, seed),
    }


def evolve_rules(seed: int, folder: Path, sizes: dict[str, Any], battles: int) -> dict[str, float]:
    """Evolve rules into `folder`, and return the champion's win rate against each opponent."""
    champion = vbattle.evolve(
        "rules",
        "squads",
        slot="commander",
        against="rules",
        fitness="reward",
        judge_battles=0,
        seed=seed,
        output=folder,
        strict=True,
        **sizes,
    ).mind
    maps = [{"map.seed": FIRST_OTHER_MAP + OTHER_MAPS * seed + each} for each in range(OTHER_MAPS)]
    elsewhere = [win_rate(champion, "rules", battles // 8, seed, **each) for each in maps]
    return {
        "default rules": win_rate(champion, "rules", battles, seed),
        "default rules on other maps": fmean(elsewhere),
        **against_baselines(champion, battles, seed),
    }


def summary(rates: list[float]) -> Measure:
    return mean_of(rates, ".0%")


def rules(options: Namespace) -> Findings:
    seeds, sizes = seeds_of(options), QUICK_SIZES if options.quick else SIZES
    default = [against_baselines("rules", options.battles, seed) for seed in seeds]
    evolved = []
    with tempfile.TemporaryDirectory() as temporary:
        for seed in seeds:
            print(f"Evolving on seed {seed}.", file=sys.stderr)
            folder = Path(options.out or temporary, str(seed))
            evolved.append(evolve_rules(seed, folder, sizes, options.battles))
    yield Heading(["Rules", "Mean", *(f"Seed {seed}" for seed in seeds)])
    for name, runs in (("default", default), ("evolved", evolved)):
        for opponent in runs[0]:
            rates = [run[opponent] for run in runs]
            yield f"{name}, against {opponent}", summary(rates), *(plain(r, ".0%") for r in rates)
    rate = fmean(run["default rules"] for run in evolved)
    yield Claim("evolved rules beat the default ones at least 60%", rate, rate >= 0.6)
    rate = fmean(run["no commander"] for run in default)
    yield Claim("the default rules beat an army with no commander", rate, rate > 0.5)


def main(argv: list[str] | None = None) -> None:
    parser = Parser(__doc__, rules, seed=11)
    parser.add_seeds(5)
    parser.add_size("battles", 400, quick=2, help="against the default rules; other rows have half")
    parser.add_argument("--out", type=Path, help="a folder to keep each evolution in")
    report(parser.parse(argv))


if __name__ == "__main__":
    main()
