"""Fits the numbers that the vBattle paper leaves out, so that its tables come out near its own.

One series is a noisy measure, so no single trial is trusted. Each round plays a series at each of
several points in a box, fits every cell of the tables as a linear function of the settings, moves
the box to the best point of that model, and shrinks it.
The first box was chosen by trial and error.
"""

import argparse
import sys
import tempfile
from pathlib import Path
from statistics import fmean
from string import Template

import numpy as np

import paper
from reporting import print_claims

# Each setting's first centre, first reach either way, and bounds.
SETTINGS = {
    "swing": (0.63, 0.04, 0.4, 0.7),
    "light": (0.88, 0.12, 0.4, 1),
    "block": (0.83, 0.06, 0.6, 1),
    "epsilon": (0.06, 0.035, 0.01, 0.3),
    "lowest": (0.2, 0.15, 0, 0.7),
    "highest": (0.93, 0.04, 0.75, 1),
}
CENTRE, REACH, LEAST, MOST = np.array(list(SETTINGS.values())).T
SHRINK = 0.75
MARGIN = 1.0
"""The points by which each of the paper's orderings should hold, so that noise cannot undo it."""

TOURNAMENT = Template("""\
# The paper gives no profiles or learning settings. B's chances, epsilon and the quotas are
# fitted to its tables by experiments/fit_paper.py, which writes this file.
description: The vBattle paper's experiment, with three learners on each of two profiles.
seed: 1
series: 10
battles: 200000
pairing: random
factions:
  TERSQ-A:
    warriors: &A
      - name: A
        hp: 100
        ep: 60
        rest: {ap: 15, recover: 20}
        actions:
          jab:   {kind: offensive, ap: 4, ep: 5, hit: 0.8, damage: {hp: 6, ep: 1}}
          swing: {kind: offensive, ap: 10, ep: 12, hit: 0.7, damage: {hp: 22, ep: 4}}
          bash:  {kind: offensive, ap: 8, ep: 9, hit: 0.55, damage: {hp: 3, ep: 8, stun: 7}}
          guard: {kind: defensive, ap: 5, ep: 1, block: 0.8, reduce: 0.9, reduces_stun: true}
          parry: {kind: defensive, ap: 3, ep: 2, block: 0.6, reduce: 1, reduces_stun: true}
    mind: &tersq {use: tersq, quotas: $quotas}
  PHC-A:
    warriors: *A
    mind: &phc {use: phc, epsilon: $epsilon}
  WoLF-A:
    warriors: *A
    mind: &wolf {use: wolf, epsilon: $epsilon}
  TERSQ-B:
    warriors: &B
      - name: B
        hp: 95
        ep: 60
        rest: {ap: 15, recover: 20}
        actions:
          jab:   {kind: offensive, ap: 4, ep: 5, hit: $jab, damage: {hp: 6, ep: 1}}
          swing: {kind: offensive, ap: 10, ep: 12, hit: $swing, damage: {hp: 22, ep: 4}}
          bash:  {kind: offensive, ap: 8, ep: 9, hit: $bash, damage: {hp: 3, ep: 8, stun: 7}}
          guard: {kind: defensive, ap: 5, ep: 1, block: $guard, reduce: 0.9, reduces_stun: true}
          parry: {kind: defensive, ap: 3, ep: 2, block: $parry, reduce: 1, reduces_stun: true}
    mind: *tersq
  PHC-B:  {warriors: *B, mind: *phc}
  WoLF-B: {warriors: *B, mind: *wolf}
""")


def tournament(point: np.ndarray) -> str:
    """`swing`, `light` and `block` set B's chances. The quotas run from `lowest` to `highest`."""
    swing, light, block, epsilon, lowest, highest = point.tolist()
    numbers = {"swing": swing, "jab": 0.8 * light, "bash": 0.55 * light}
    numbers |= {"guard": block, "parry": block - 0.2, "epsilon": epsilon}
    return TOURNAMENT.substitute(
        {name: round(number, 3) for name, number in numbers.items()},
        quotas=np.linspace(lowest, highest, 5).round(2).tolist(),
    )


def play(point: np.ndarray, seed: int) -> list[float]:
    """The cells of both tables, from one series."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "paper.yaml")
        path.write_text(tournament(point), encoding="utf-8")
        reports = paper.measure(path, "--seed", seed, "--series", 1, "--set", "replays=0")
    return [paper.table_of(report)[pair] for report in reports for pair in paper.PAIRS]


def tables(cells: np.ndarray) -> list[paper.Table]:
    return [paper.table_from(*half) for half in np.split(cells, 2)]


def loss(cells: np.ndarray) -> float:
    """The mean error, and a point for each point by which an ordering misses its margin."""
    whole, late = tables(cells)
    leads = (
        paper.lead(late, ["TERSQ"], ["PHC", "WoLF"]),
        paper.lead(whole, ["PHC", "WoLF"], ["TERSQ"]),
    )
    mean_error = fmean(map(paper.error, (whole, late), paper.PUBLISHED))
    return mean_error + sum(max(MARGIN - lead, 0) for lead in leads)


def fit(seed: int, rounds: int, trials: int) -> tuple[np.ndarray, np.ndarray]:
    """The best point, and the cells that the model expects there."""
    random = np.random.default_rng(seed)
    centre, reach = CENTRE, REACH
    points, results = [], []

    def draw(count: int) -> np.ndarray:
        low, high = np.maximum(centre - reach, LEAST), np.minimum(centre + reach, MOST)
        return random.uniform(low, high, (count, len(SETTINGS)))

    def terms(some: np.ndarray) -> np.ndarray:
        return np.column_stack([np.ones(len(some)), (some - CENTRE) / REACH])

    for _ in range(rounds):
        for point in draw(trials):
            results.append(play(point, seed + len(points)))
            points.append(point)
        # The tables are linear only nearby, so distant trials count for less.
        distances = (((np.array(points) - centre) / reach) ** 2).mean(axis=1)
        weights = 1 / (1 + distances[:, None])
        model = np.linalg.lstsq(terms(np.array(points)) * weights, results * weights, rcond=None)[0]
        candidates = draw(5000)
        expected = terms(candidates) @ model
        best = np.argmin([loss(cells) for cells in expected])
        centre, reach = candidates[best], reach * SHRINK
        found = dict(zip(SETTINGS, centre.round(3).tolist(), strict=True))
        print(f"{len(points)} series: loss {loss(expected[best]):.2f} at {found}", file=sys.stderr)
    return centre, expected[best]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1000, help="each series takes the next")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--trials", type=int, default=12, help="series in each round")
    parser.add_argument("--output", type=Path, default="paper.yaml", help="the fitted tournament")
    parser.add_argument("--json", action="store_true", help="print what the model expects")
    given = parser.parse_args()
    point, expected = fit(given.seed, given.rounds, given.trials)
    given.output.write_text(tournament(point), encoding="utf-8")
    if given.json:
        print_claims(paper.claims(*tables(expected)), as_json=True)
    else:
        print(f"Wrote {given.output}. Judge it on other seeds, with paper.py.")


if __name__ == "__main__":
    main()
