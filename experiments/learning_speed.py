"""Parker and Fritzsche's study of Xpilot (2011): how the speed of a game affects evolution in it.

A rule-based mind that needs 20 ms for each decision is evolved against `fencer`, for time alive
plus kills. The three parts can be run apart. `clock` and `lockstep` play in real time, and `clock`
needs a quiet machine.
"""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from statistics import fmean
from typing import Any

import vbattle
from reporting import Claim, mean_and_reach, print_claims

SPEEDS = (16, 32, 64, 128, 256, 512, 1024)
CHECKED_SPEEDS = (64, 256)
LATENCY = 0.02
SEEDS = 5
TICKS = 1000
KILL_POINTS = 1000

RANGES = {
    "fear": "0..25",
    "parry_within": "0..12",
    "guard_within": "0..12",
    "bash_after": "0..16",
    "swing_after": "0..16",
    "rest_below": "0..60",
    "jab_above": "0..60",
}
SWEEP = {"generations": 20, "population": 16, "battles": 10}
BRIEF = {"generations": 3, "population": 6, "battles": 1}
"""Small enough to play at 16 ticks a second, with warriors who fall sooner."""
FRAIL = {f"factions.{faction}.warriors.0.warrior.hp": 30 for faction in ("red", "blue")}


class Pilot(vbattle.Mind):
    """Rules whose thresholds are evolved. Each starts in the middle of its range."""

    stateless = True

    def __init__(self, latency: float = 0, pace: float = 0, **thresholds: float) -> None:
        """It sleeps for `latency` in each decision, and holds a battle to `pace` ticks a second."""
        self.latency, self.pace = latency, pace
        middles = {name: fmean(map(float, ends.split(".."))) for name, ends in RANGES.items()}
        self.at = middles | thresholds

    def begin(self, bout: vbattle.Bout) -> None:
        bout.scratch["began"] = time.monotonic()

    def decide(self, view: vbattle.View) -> str:
        if self.pace:
            due = view.bout.scratch["began"] + view.tick / self.pace
            time.sleep(max(due - time.monotonic(), 0))
        if self.latency:
            time.sleep(self.latency)
        return self._choose(view)

    def _choose(self, view: vbattle.View) -> str:
        at, me, foe = self.at, view.me, view.enemies[0]
        busy = foe.due - view.tick if foe.doing else 0
        blow = foe.warrior.actions.get(foe.doing or "")
        if blow and blow.kind == "offensive" and blow.damage.hp > at["fear"]:
            if busy <= at["parry_within"]:
                return "parry"
            if busy <= at["guard_within"]:
                return "guard"
            if busy >= at["bash_after"]:
                return "bash"
        elif me.ep < at["rest_below"]:
            return "rest"
        if busy >= at["swing_after"]:
            return "swing"
        return "jab" if me.ep > at["jab_above"] else "wait"


class Examined(Pilot):
    """Keeps how each battle ended: its tick, and both warriors' HP."""

    def __init__(self, **options: float) -> None:
        super().__init__(**options)
        self.endings: list[tuple[int, int, int]] = []

    def end(self, bout: vbattle.Bout) -> None:
        view = bout.views[0]
        self.endings.append((view.tick, view.me.hp, sum(foe.hp for foe in view.enemies)))

    @property
    def fitness(self) -> float:
        """As `vbattle evolve --fitness survival` counts it."""
        return fmean(
            (TICKS if own > 0 else tick) + KILL_POINTS * (other <= 0)
            for tick, own, other in self.endings
        )


def reaction_at(speed: int) -> int:
    return int(LATENCY * speed)


def evolve(
    seed: int, sizes: dict[str, Any], changes: dict[str, Any] | None = None, **options: float
) -> vbattle.Evolution:
    return vbattle.evolve(
        {"use": f"{__file__}:Pilot", **options},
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


def examine(
    options: dict[str, float], seed: int, battles: int, reaction: int = 0, clock: int | None = None
) -> Examined:
    mind = Examined(**options)
    changes = {
        "factions.red.mind": {"use": "random", "reaction": reaction},
        "factions.blue.mind": "fencer",
        "clock": clock,
        "replays": 0,
    }
    vbattle.run("duel", battles=battles, seed=seed, set=changes, minds={"red": mind}, strict=True)
    return mind


def shown(values: list[float]) -> str:
    return "{:,.0f} ± {:,.0f}".format(*mean_and_reach(values))


def sweep(seeds: range, table: list[str], quick: bool) -> list[Claim]:
    """As in the study, every champion is then tried at the lowest speed."""
    sizes, battles = (BRIEF, 5) if quick else (SWEEP, 500)
    reactions = sorted(set(map(reaction_at, SPEEDS)))
    bred = {late: [evolve(seed, sizes, reaction=late) for seed in seeds] for late in reactions}
    tried = {
        late: [examine(thresholds(each), each.seed, battles).fitness for each in evolutions]
        for late, evolutions in bred.items()
    }
    gains = {
        late: [each.history[-1]["mean"] - each.history[0]["mean"] for each in evolutions]
        for late, evolutions in bred.items()
    }
    table += ["Ticks a second | Ticks late | First generation | Last | Champion, tried at 16"]
    for speed in SPEEDS:
        late = reaction_at(speed)
        ends = ([each.history[place]["mean"] for each in bred[late]] for place in (0, -1))
        table += [" | ".join([f"{speed:,}", str(late), *map(shown, ends), shown(tried[late])])]
    untrained = [examine({}, seed, battles).fitness for seed in seeds]
    table += [f"The mind that evolution starts from, tried at 16: {shown(untrained)}", ""]
    claims = []
    for text, found in (("the population gains less", gains), ("the champion is worse", tried)):
        slow, fast = found[reactions[0]], found[reactions[-1]]
        gap, reach = mean_and_reach([one - other for one, other in zip(slow, fast, strict=True)])
        claims.append(Claim(f"at 1,024 ticks a second {text} than at 16", gap, gap > reach))
    return claims


def clock(seeds: range, table: list[str], quick: bool) -> list[Claim]:
    """The champions of two speeds fight the same dice on the real clock and with a reaction."""
    sizes, battles = (BRIEF, 1) if quick else (SWEEP, 10)
    table += ["Ticks a second | Fitness on the clock | With reaction | Same ending | If not late"]
    claims = []
    for speed in CHECKED_SPEEDS:
        late = reaction_at(speed)
        champions = {seed: thresholds(evolve(seed, sizes, reaction=late)) for seed in seeds}
        with ThreadPoolExecutor(SEEDS) as pool:
            timed = [
                pool.submit(examine, options | {"latency": LATENCY}, seed, battles, clock=speed)
                for seed, options in champions.items()
            ]
        real = [each.result() for each in timed]
        reacting, prompt = (
            [examine(options, seed, battles, ticks) for seed, options in champions.items()]
            for ticks in (late, 0)
        )
        same, by_chance = agreement(real, reacting), agreement(real, prompt)
        fitnesses = (shown([mind.fitness for mind in minds]) for minds in (real, reacting))
        table += [" | ".join([str(speed), *fitnesses, f"{same:.0%}", f"{by_chance:.0%}"])]
        text = f"at {speed} ticks a second, 80% of battles on the clock end as with a reaction"
        claims.append(Claim(text, same, same >= 0.8))
    table += [""]
    return claims


def agreement(some: list[Examined], others: list[Examined]) -> float:
    ours, theirs = ([end for mind in minds for end in mind.endings] for minds in (some, others))
    return fmean(one == other for one, other in zip(ours, theirs, strict=True))


def lockstep(seeds: range, table: list[str], quick: bool) -> list[Claim]:
    """The mind really sleeps, and really holds the battle to each speed. All run at once."""
    speeds = SPEEDS[-1:] if quick else SPEEDS

    def timed(seed: int, changes: dict[str, Any], **options: float) -> tuple[object, float]:
        started = time.monotonic()
        evolution = evolve(seed, BRIEF, FRAIL | changes, **options)
        return (thresholds(evolution), evolution.history), time.monotonic() - started

    unpaced = {seed: timed(seed, {})[0] for seed in seeds}
    with ThreadPoolExecutor(SEEDS * (len(speeds) + 1)) as pool:
        runs = {
            (f"Lockstep at {speed:,}", seed): pool.submit(
                timed, seed, {}, latency=LATENCY, pace=speed
            )
            for speed, seed in product(speeds, seeds)
        }
        for seed in seeds:
            control = pool.submit(timed, seed, {"clock": SPEEDS[-1]}, latency=LATENCY)
            runs[f"The clock at {SPEEDS[-1]:,}", seed] = control
    table += ["Played in | Seconds for one evolution | Same champion and history as unpaced"]
    shares = []
    for way in dict.fromkeys(way for way, _ in runs):
        found = {seed: runs[way, seed].result() for seed in seeds}
        same = sum(found[seed][0] == unpaced[seed] for seed in seeds)
        shares.append(same / SEEDS)
        table += [f"{way} | {fmean(each[1] for each in found.values()):.0f} | {same} of {SEEDS}"]
    table += [""]
    *paced, clocked = shares
    return [
        Claim("in lockstep the champion is identical at every speed", min(paced), min(paced) == 1),
        Claim("on the clock the same evolutions go otherwise", 1 - clocked, clocked == 0),
    ]


PARTS = {"sweep": sweep, "clock": clock, "lockstep": lockstep}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=PARTS, help="one part of it")
    parser.add_argument("--seed", type=int, default=101, help="the first of five")
    parser.add_argument("--quick", action="store_true", help="too small to show anything")
    parser.add_argument("--json", action="store_true", help="print only the claims")
    given = parser.parse_args()
    seeds = range(given.seed, given.seed + SEEDS)
    table: list[str] = []
    parts = [given.only] if given.only else PARTS
    found = [each for part in parts for each in PARTS[part](seeds, table, given.quick)]
    if not given.json:
        print("\n".join(table))
    print_claims(found, given.json)


if __name__ == "__main__":
    main()
