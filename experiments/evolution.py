"""What evolution makes of the bundled minds, over five seeds."""

import argparse
import json
from collections.abc import Callable, Iterator
from statistics import fmean
from typing import Any

import vbattle

Claim = tuple[str, float, bool]
Say = Callable[[str], None]


def shown(standing: dict[str, Any]) -> str:
    return "{win_rate:.1%} ({low:.1%} to {high:.1%})".format(**standing)


def fencer(seeds: range, quick: bool, say: Say) -> Iterator[Claim]:
    """Bred against the default fencer alone, and judged on fresh dice against it and others."""
    sizes: dict[str, Any] = {"generations": 40, "population": 30, "battles": 200}
    rows = []
    for seed in seeds:
        found = vbattle.evolve(
            "fencer",
            "duel",
            against="fencer",
            seed=seed,
            strict=True,
            judge_battles=10 if quick else 10_000,
            **dict.fromkeys(sizes, 4) if quick else sizes,
        )
        rows.append(found.judged)
        against = (f"{each['opponent']} {shown(each['champion'])}" for each in found.judged)
        say(f"seed {seed}: the evolved fencer beats {', '.join(against)}\n  {found.options}")
    for column in zip(*rows, strict=True):
        champion, start = (
            fmean(each[who]["win_rate"] for each in column) for who in ("champion", "start")
        )
        say(f"against {column[0]['opponent']}: evolved {champion:.1%}, default {start:.1%}")
    worst = min(judged[0]["champion"]["win_rate"] for judged in rows)
    yield "on every seed, an evolved fencer beats the default at least 65%", worst, worst >= 0.65


PARTS = {"fencer": fencer}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="the first; tuning used those over 100")
    parser.add_argument("--seeds", type=int, default=5, help="how many")
    parser.add_argument("--only", choices=PARTS, help="one part of it")
    parser.add_argument("--quick", action="store_true", help="tiny sizes, to see that it runs")
    parser.add_argument("--json", action="store_true", help="print only the claims")
    given = parser.parse_args()
    seeds = range(given.seed, given.seed + given.seeds)
    say: Say = (lambda _: None) if given.json else (lambda text: print(text, flush=True))
    claims = []
    for name in [given.only] if given.only else PARTS:
        for text, value, holds in PARTS[name](seeds, given.quick, say):
            claims.append({"claim": text, "value": value, "holds": holds})
            say(f"{'holds' if holds else 'FAILS'}: {text} ({value:.3f})")
    if given.json:
        print(json.dumps({"claims": claims}))


if __name__ == "__main__":
    main()
