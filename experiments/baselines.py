"""The table of baselines: what mask-only policies, built-in minds and learners win."""

from argparse import Namespace
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import NamedTuple

import priority_lists
import vbattle
from reporting import Claim, Findings, Heading, Measure, Parser, plain, report, seeds_of


class Benchmark(NamedTuple):
    """A benchmark's opponent, the battles that test a policy, and each method's steps to train."""

    opponent: str
    battles: int = 1024
    steps: dict[str, int] = {}
    is_searched: bool = True
    """Whether to search for a priority list."""


MASK_ONLY_MAPPO = "mask-only MAPPO"
PRIORITY_LIST = "priority list"
MASK_ONLY = (PRIORITY_LIST, MASK_ONLY_MAPPO)
MINDS = ("random", "fencer", "novice", "soldier", "veteran")
LEARNERS = ("IQL", "MAPPO")
BENCHMARKS = {
    "duel-v2": Benchmark("veteran"),
    "skirmish-3v3-v2": Benchmark(
        "veteran", steps={MASK_ONLY_MAPPO: 2_000_000, "IQL": 200_000, "MAPPO": 8_000_000}
    ),
    "flag-8v8-v2": Benchmark("veteran", steps={MASK_ONLY_MAPPO: 1_000_000}),
    "battle-80v80-v2": Benchmark("veteran", 128),
    "duel-v1": Benchmark("fencer"),
    "skirmish-3v3-v1": Benchmark("novice", steps={"IQL": 200_000}),
    "flag-8v8-v1": Benchmark("soldier", is_searched=False),
    "battle-80v80-v1": Benchmark("soldier", 128, is_searched=False),
}
TARGETS = {("skirmish-3v3-v1", "IQL"): 0.35, ("skirmish-3v3-v2", "MAPPO"): 0.6}
"""The win rate that a learner should reach on every seed."""
QUICK_BATTLES, QUICK_STEPS = 16, 512


def baselines(name: str, options: Namespace) -> Findings:
    opponent, battles, steps, is_searched = BENCHMARKS[name]
    battles = QUICK_BATTLES if options.quick else battles
    test = partial(vbattle.evaluate, name, battles=battles, seed=options.seed)
    # The fencer is a duellist.
    minds = {mind: mind for mind in MINDS if mind != "fencer" or name.startswith("duel")}
    if is_searched:
        size = max(battles // 2, 8)
        minds[PRIORITY_LIST] = priority_lists.search(name, size, options.generations, options.seed)
    scores = {title: test(mind) for title, mind in minds.items()}
    runs = {method: list(train(method, name, options)) for method in steps}
    rates = {title: [score["win_rate"]] for title, score in scores.items()}
    rates |= {method: [test(run.mind)["win_rate"] for run in runs[method]] for method in runs}

    titles = [*MASK_ONLY, *MINDS, *LEARNERS]
    yield Heading(["Benchmark", "Battles", *titles])
    cells = [with_each_seed(rates[title]) if title in rates else "" for title in titles]
    yield name, plain(scores[opponent]["battles"], ","), *cells
    yield from claims(name, rates, scores[opponent])
    if (name, "MAPPO") in TARGETS:
        minutes = max(run.seconds for run in runs["MAPPO"]) / 60
        yield Claim(f"MAPPO trains on {name} within 15 minutes of CPU time", minutes, minutes < 15)
    if options.curves and runs.keys() & LEARNERS:
        draw_curves(name, runs, options.curves / f"baselines-{name}.png")


def train(method: str, name: str, options: Namespace) -> Iterator:
    from baseline_training import trained  # Only the benchmarks that are trained on need PyTorch.

    steps = QUICK_STEPS if options.quick else BENCHMARKS[name].steps[method]
    for seed in seeds_of(options) if method in LEARNERS else [options.seed]:
        yield trained(method, name, steps, seed, options.keep)


def with_each_seed(rates: list[float]) -> Measure:
    """A mean, followed by what it is the mean of, such as "50.0% (48, 52)"."""
    each = ", ".join(f"{100 * rate:.0f}" for rate in rates)
    return Measure(f"{fmean(rates):.1%}" + (f" ({each})" if len(rates) > 1 else ""), fmean(rates))


def claims(name: str, rates: dict[str, list[float]], self_play: dict[str, int]) -> Findings:
    [rate] = rates["random"]
    yield Claim(f"random play wins under a tenth of {name}", rate, rate < 0.1)
    decided = self_play["wins"] + self_play["losses"]
    rate = self_play["wins"] / decided
    claim = f"against itself, the opponent wins half of the decided battles of {name}"
    yield Claim(claim, rate, abs(rate - 0.5) < 1.5 / decided**0.5)  # Three standard errors.
    if name.endswith("v2") and not name.startswith("duel"):
        rate = max(rates[title][0] for title in MASK_ONLY if title in rates)
        yield Claim(f"no policy that sees only its mask wins 15% of {name}", rate, rate < 0.15)
    for method in LEARNERS:
        if target := TARGETS.get((name, method)):
            rate = min(rates[method])
            yield Claim(f"{method} wins {target:.0%} of {name} on every seed", rate, rate >= target)


def draw_curves(name: str, runs: dict[str, list], path: Path) -> None:
    from matplotlib.figure import Figure
    from matplotlib.ticker import EngFormatter, PercentFormatter

    figure = Figure(figsize=(9, 3), layout="constrained")
    panels = figure.subplots(1, len(runs), sharey=True, squeeze=False)[0]
    for panel, (method, seeds) in zip(panels, runs.items(), strict=True):
        for run in seeds:
            panel.plot([steps for steps, _ in run.curve], [rate for _, rate in run.curve])
        seconds = fmean(run.seconds for run in seeds)
        panel.set(title=f"{method}: {seconds:.0f} CPU s", xlabel="Steps", ylim=(0, 1))
        panel.set_xlim(left=0)
        panel.xaxis.set_major_formatter(EngFormatter(sep=""))
        panel.grid(alpha=0.3)
    panels[0].set_ylabel("Training battles won")
    panels[0].yaxis.set_major_formatter(PercentFormatter(1))
    figure.suptitle(f"{name}, with a line for each seed")
    path.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(path, dpi=100)


def main(argv: list[str] | None = None) -> None:
    parser = Parser(__doc__, {name: partial(baselines, name) for name in BENCHMARKS})
    parser.add_seeds(3)
    parser.add_size("generations", 12, quick=1, help="of the search for a priority list")
    parser.add_argument("--curves", type=Path, help="a folder to draw the learning curves in")
    parser.add_argument("--keep", type=Path, help="a folder to keep and reuse trained policies in")
    options = parser.parse(argv)
    with TemporaryDirectory() as temporary:
        options.keep = options.keep or Path(temporary)
        options.keep.mkdir(parents=True, exist_ok=True)
        report(options)


if __name__ == "__main__":
    main()
