"""Measures the claims: the default rules, and rules bred from them."""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from statistics import fmean
from typing import Any

import vbattle
from reporting import mean_and_reach

RUNS = 5
SIZES = {"generations": 26, "population": 16, "battles": 14}
BATTLES = 400
OTHER_MAPS = 4
FRESH = 2**32  # Added to a run's seed, for battles that played no part in breeding.


def wins(red: Any, blue: Any, battles: int, seed: int, **changes: Any) -> float:
    """The share of `squads` that red's commander wins. A draw is no win."""
    factions = {
        "red": {"mind": "soldier", "commander": red},
        "blue": {"mind": "soldier", "commander": blue},
    }
    changes |= {"factions": factions, "replays": 0}
    results = vbattle.run("squads", battles=battles, seed=seed + FRESH, set=changes, strict=True)
    return float(results.standing("red")["wins"] / battles)


def judge(commander: Any, battles: int, seed: int) -> dict[str, float]:
    return {
        "captain": wins(commander, "captain", battles // 2, seed),
        "no commander": wins(commander, None, battles // 2, seed),
    }


def breed(seed: int, folder: Path, sizes: dict[str, Any], battles: int) -> dict[str, float]:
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
    maps = [{"map.seed": FRESH // 2 + OTHER_MAPS * seed + each} for each in range(OTHER_MAPS)]
    elsewhere = [wins(champion, "rules", max(battles // 8, 2), seed, **each) for each in maps]
    return {
        "default rules": wins(champion, "rules", battles, seed),
        "default rules, other maps": fmean(elsewhere),
        **judge(champion, battles, seed),
    }


def summary(shares: list[float]) -> str:
    mean, reach = mean_and_reach(shares)
    return f"{mean:.0%} ± {100 * reach:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=11, help="the first of five")
    parser.add_argument("--out", type=Path, help="a folder to keep each evolution in")
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    bred, written = [], []
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(arguments.seed, arguments.seed + RUNS):
            bred.append(breed(seed, Path(arguments.out or scratch, str(seed)), SIZES, BATTLES))
            written.append(judge("rules", BATTLES, seed))
            print(f"seed {seed}: {bred[-1]}", file=sys.stderr)

    rate = fmean(run["default rules"] for run in bred)
    sense = fmean(run["no commander"] for run in written)
    claims = [
        ("bred rules beat the default ones at least 60%", rate, rate >= 0.6),
        ("the default rules beat an army with no commander", sense, sense > 0.5),
    ]
    if arguments.json:
        rows = [{"claim": claim, "value": round(v, 3), "holds": ok} for claim, v, ok in claims]
        print(json.dumps({"claims": rows, "bred": bred, "default": written}))
        return
    for name, runs in (("bred", bred), ("default", written)):
        for opponent in runs[0]:
            shares = [run[opponent] for run in runs]
            each = ", ".join(f"{share:.0%}" for share in shares)
            print(f"| {name} | {opponent} | {summary(shares)} | {each} |")
    for claim, value, holds in claims:
        print(f"{'holds' if holds else 'FAILS'} {value:7.3f}  {claim}")


if __name__ == "__main__":
    main()
