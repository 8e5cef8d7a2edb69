"""The table of baselines: the win rate of each built-in mind on each benchmark."""

from argparse import Namespace
from functools import partial
from typing import NamedTuple

import vbattle
from reporting import Claim, Findings, Heading, Parser, plain, report


class Benchmark(NamedTuple):
    """A benchmark's opponent, and the battles to play on each of its sets of maps."""

    opponent: str
    battles: int
    map_sets: tuple[str, ...] = ("training", "held-out")


MINDS = ("random", "fencer", "novice", "soldier", "veteran")
BENCHMARKS = {
    "duel-v1": Benchmark("fencer", 1024, ("held-out",)),  # It has no map.
    "skirmish-3v3-v1": Benchmark("novice", 1024),
    "flag-8v8-v1": Benchmark("soldier", 1024),
    "battle-80v80-v1": Benchmark("soldier", 128),
}
QUICK_BATTLES = 16


def baselines(name: str, options: Namespace) -> Findings:
    opponent, battles, map_sets = BENCHMARKS[name]
    battles = QUICK_BATTLES if options.quick else battles
    yield Heading(["Benchmark", "Battles", *MINDS])
    for maps in map_sets:
        scores = {
            mind: vbattle.evaluate(name, mind, maps=maps, battles=battles, seed=options.seed)
            for mind in MINDS
            if mind != "fencer" or opponent == "fencer"  # The fencer plays only the duel.
        }
        label = f"{name} ({maps})" if len(map_sets) > 1 else name
        rates = (plain(scores[mind]["win_rate"]) if mind in scores else "" for mind in MINDS)
        yield label, plain(battles, ","), *rates

        rate = scores["random"]["win_rate"]
        yield Claim(f"random play wins under a tenth of {label}", rate, rate < 0.1)
        self_play = scores[opponent]
        decided = self_play["wins"] + self_play["losses"]
        rate = self_play["wins"] / decided
        claim = f"against itself, {opponent} wins half of the decided battles of {label}"
        yield Claim(claim, rate, abs(rate - 0.5) < 1.5 / decided**0.5)  # Three standard errors.


def main(argv: list[str] | None = None) -> None:
    report(Parser(__doc__, {name: partial(baselines, name) for name in BENCHMARKS}).parse(argv))


if __name__ == "__main__":
    main()
