"""Parker and Fritzsche's study of Xpilot (2011): how the speed of a game affects evolution in it.

A rule-based mind that needs 20 ms for each decision is evolved against `fencer`, for time alive
plus kills. The three parts can be run apart. `clock` and `lockstep` play in real time, and `clock`
needs a quiet machine.
"""

import time
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from operator import eq
from pathlib import Path
from statistics import fmean
from typing import Any

import vbattle
from pilot import RANGES, Pilot
from reporting import (
    Claim,
    Findings,
    Heading,
    Measure,
    Parser,
    differences,
    mean_of,
    plain,
    report,
    seeds_of,
)

SPEEDS = (16, 32, 64, 128, 256, 512, 1024)
CHECKED_SPEEDS = (64, 256)
LATENCY = 0.02  # Seconds.
TICKS = 1000
KILL_POINTS = 1000

SWEEP = {"generations": 20, "population": 16, "battles": 10}
BRIEF = {"generations": 3, "population": 6, "battles": 1}
"""Small enough to play at 16 ticks a second, with warriors who fall sooner."""
FRAIL = {f"factions.{faction}.warriors.0.warrior.hp": 30 for faction in ("red", "blue")}


class RecordingPilot(Pilot):
    """A pilot that records how each battle ended: the tick, and both warriors' HP."""

    def __init__(self, **options: float) -> None:
        super().__init__(**options)
        self.endings: list[tuple[int, int, int]] = []

    def end(self, bout: vbattle.Bout) -> None:
        view = bout.views[0]
        self.endings.append((view.tick, view.me.hp, sum(foe.hp for foe in view.enemies)))

    @property
    def fitness(self) -> float:
        """The mean fitness, as `vbattle evolve --fitness survival` counts it."""
        return fmean(
            (TICKS if own > 0 else tick) + KILL_POINTS * (other <= 0)
            for tick, own, other in self.endings
        )


def reaction_at(speed: int) -> int:
    """The whole ticks by which the mind is late, at `speed` ticks a second."""
    return int(LATENCY * speed)


def evolve(
    seed: int, sizes: dict[str, Any], changes: dict[str, Any] | None = None, **options: float
) -> vbattle.Evolution:
    return vbattle.evolve(
        {"use": str(Path(__file__).with_name("pilot.py")), **options},
        "duel",
        against="fencer",
        tune=[f"{name}={ends}" for name, ends in RANGES.items()],
        fitness="survival",
        judge_battles=0,
        seed=seed,
        set=changes or {},
        strict=True,
        **sizes,
    )


def thresholds(evolution: vbattle.Evolution) -> dict[str, float]:
    return {name: evolution.options[name] for name in RANGES}


def play(
    options: dict[str, float], seed: int, battles: int, reaction: int = 0, clock: int | None = None
) -> RecordingPilot:
    """Play a pilot with these options against `fencer`, and return it with its record."""
    mind = RecordingPilot(**options)
    changes = {
        "factions.red.mind": {"use": "random", "reaction": reaction},  # `minds` replaces `use`.
        "factions.blue.mind": "fencer",
        "clock": clock,
        "replays": 0,
    }
    vbattle.run("duel", battles=battles, seed=seed, set=changes, minds={"red": mind}, strict=True)
    return mind


def mean_fitness(values: list[float]) -> Measure:
    return mean_of(values, ",.0f")


def sweep(options: Namespace) -> Findings:
    """Evolves at each speed. As in the study, every champion is then tested at the lowest speed."""
    seeds, (sizes, battles) = seeds_of(options), (BRIEF, 5) if options.quick else (SWEEP, 500)
    yield Heading(["Ticks a second", "Ticks late", "First generation", "Last", "Tested at 16"])
    gains, tested = [], []
    for late, speeds in groupby(SPEEDS, reaction_at):
        evolutions = [evolve(seed, sizes, reaction=late) for seed in seeds]
        first, last = ([each.history[index]["mean"] for each in evolutions] for index in (0, -1))
        gains.append(differences(last, first))
        tested.append([play(thresholds(each), each.seed, battles).fitness for each in evolutions])
        name = ", ".join(map(str, speeds))
        yield name, plain(late, "d"), *map(mean_fitness, (first, last, tested[-1]))
    untrained = [play({}, seed, battles).fitness for seed in seeds]
    yield "Before evolution", "", "", "", mean_fitness(untrained)
    for text, values in (("the population gains less", gains), ("the champion is worse", tested)):
        gap = mean_fitness(differences(values[0], values[-1]))
        yield Claim(f"at 1,024 ticks a second {text} than at 16", gap.value, gap.low > 0)


def clock(options: Namespace) -> Findings:
    """Plays each champion of two speeds on the real clock, and on the same seed with a reaction."""
    seeds, (sizes, battles) = seeds_of(options), (BRIEF, 1) if options.quick else (SWEEP, 10)
    titles = ["Fitness on the clock", "With the reaction", "End alike", "With no reaction"]
    yield Heading(["Ticks a second", *titles])
    for speed in CHECKED_SPEEDS:
        late = reaction_at(speed)
        champions = {seed: thresholds(evolve(seed, sizes, reaction=late)) for seed in seeds}
        with ThreadPoolExecutor(len(seeds)) as pool:
            futures = [
                pool.submit(play, champion | {"latency": LATENCY}, seed, battles, clock=speed)
                for seed, champion in champions.items()
            ]
        real = [future.result() for future in futures]
        reacting, prompt = (
            [play(champion, seed, battles, ticks) for seed, champion in champions.items()]
            for ticks in (late, 0)
        )
        alike, control = agreement(real, reacting), agreement(real, prompt)
        fitnesses = (mean_fitness([mind.fitness for mind in minds]) for minds in (real, reacting))
        yield str(speed), *fitnesses, plain(alike, ".0%"), plain(control, ".0%")
        claim = f"at {speed} ticks a second, 80% of battles on the clock end as with a reaction"
        yield Claim(claim, alike, alike >= 0.8)


def agreement(some: list[RecordingPilot], others: list[RecordingPilot]) -> float:
    """The share of battles that ended alike for the two lists of pilots."""
    ours, theirs = ([end for mind in minds for end in mind.endings] for minds in (some, others))
    return fmean(one == other for one, other in zip(ours, theirs, strict=True))


def lockstep(options: Namespace) -> Findings:
    """The mind really sleeps, and really paces the battle, so all the evolutions run at once."""
    seeds, speeds = seeds_of(options), SPEEDS[-1:] if options.quick else SPEEDS

    def timed(seed: int, changes: dict[str, Any], **pilot: float) -> tuple[object, float]:
        started = time.monotonic()
        evolution = evolve(seed, BRIEF, FRAIL | changes, **pilot)
        return (thresholds(evolution), evolution.history), time.monotonic() - started

    unpaced = [timed(seed, {})[0] for seed in seeds]
    modes: dict[str, Any] = {f"Lockstep at {speed:,}": ({}, {"pace": speed}) for speed in speeds}
    modes[f"The clock at {SPEEDS[-1]:,}"] = {"clock": SPEEDS[-1]}, {}
    with ThreadPoolExecutor(len(seeds) * len(modes)) as pool:
        futures = {
            name: [pool.submit(timed, seed, changes, latency=LATENCY, **pilot) for seed in seeds]
            for name, (changes, pilot) in modes.items()
        }
    yield Heading(["Played in", "Seconds for one evolution", "Same as the unpaced evolution"])
    matches = []
    for name in modes:
        outcomes, seconds = zip(*(future.result() for future in futures[name]), strict=True)
        matches.append(fmean(map(eq, outcomes, unpaced)))
        yield name, plain(fmean(seconds), ".0f"), plain(matches[-1], ".0%")
    *paced, clocked = matches
    yield Claim("in lockstep the champion is identical at every speed", min(paced), min(paced) == 1)
    yield Claim("on the clock every one of the same evolutions differs", 1 - clocked, clocked == 0)


def main(argv: list[str] | None = None) -> None:
    parser = Parser(__doc__, {"sweep": sweep, "clock": clock, "lockstep": lockstep}, seed=101)
    parser.add_seeds(5)
    report(parser.parse(argv))


if __name__ == "__main__":
    main()
