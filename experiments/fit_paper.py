"""A fit of the numbers that the vBattle paper leaves out, to bring our tables near the paper's.

One series is a noisy measure, so no single trial is trusted. Each round plays a series at each of
several points in a box, fits every cell of the tables as a linear function of the settings, moves
the box to the best point of that model, and shrinks the box. The first box was chosen by trial and
error. The claims are those that the model expects: test the result with paper.py, on other seeds.
"""

import tempfile
from argparse import Namespace
from pathlib import Path
from statistics import fmean
from string import Template

import numpy as np

import paper
from reporting import Findings, Heading, Parser, plain, report

# Each setting's first centre, first radius, and bounds.
SETTINGS = {
    "swing": (0.63, 0.04, 0.4, 0.7),
    "light": (0.88, 0.12, 0.4, 1),
    "block": (0.83, 0.06, 0.6, 1),
    "epsilon": (0.06, 0.035, 0.01, 0.3),
    "lowest": (0.2, 0.15, 0, 0.7),
    "highest": (0.93, 0.04, 0.75, 1),
}
CENTRE, RADIUS, LEAST, MOST = np.array(list(SETTINGS.values())).T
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
    """The tournament file for a point.

    `swing`, `light` and `block` set B's probabilities. The quotas run from `lowest` to `highest`.
    """
    swing, light, block, epsilon, lowest, highest = point.tolist()
    numbers = {"swing": swing, "jab": 0.8 * light, "bash": 0.55 * light}
    numbers |= {"guard": block, "parry": block - 0.2, "epsilon": epsilon}
    return TOURNAMENT.substitute(
        {name: round(number, 3) for name, number in numbers.items()},
        quotas=np.linspace(lowest, highest, 5).round(2).tolist(),
    )


def play(point: np.ndarray, seed: int, quick: bool) -> list[float]:
    """The cells of both tables, from one series."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "paper.yaml")
        path.write_text(tournament(point), encoding="utf-8")
        flags = ("--seed", seed, "--series", 1, "--set", "replays=0")
        reports = paper.measure(path, *flags, quick=quick)
    return [table[pair] for table in map(paper.table_of, reports) for pair in paper.PAIRS]


def tables(cells: np.ndarray) -> list[paper.Table]:
    return [paper.table_from(*half.tolist()) for half in np.split(cells, 2)]


def loss(cells: np.ndarray) -> float:
    """The mean error, and a point for each point by which an ordering misses its margin."""
    whole, late = tables(cells)
    leads = (
        paper.lead(late, ["TERSQ"], ["PHC", "WoLF"]),
        paper.lead(whole, ["PHC", "WoLF"], ["TERSQ"]),
    )
    mean_error = fmean(map(paper.error, (whole, late), paper.PUBLISHED))
    return mean_error + sum(max(MARGIN - lead, 0) for lead in leads)


def fit(options: Namespace) -> Findings:
    """Yield the best point after each round, and write the last as a tournament file."""
    random = np.random.default_rng(options.seed)
    centre, radius = CENTRE, RADIUS
    points, results = [], []

    def draw(count: int) -> np.ndarray:
        low, high = np.maximum(centre - radius, LEAST), np.minimum(centre + radius, MOST)
        return random.uniform(low, high, (count, len(SETTINGS)))

    def features(settings: np.ndarray) -> np.ndarray:
        return np.column_stack([np.ones(len(settings)), (settings - CENTRE) / RADIUS])

    yield Heading(["Series played", "Loss", *SETTINGS])
    for _ in range(options.rounds):
        for point in draw(options.trials):
            results.append(play(point, options.seed + len(points), options.quick))
            points.append(point)
        # The tables are linear only nearby, so distant trials count for less.
        distances = (((np.array(points) - centre) / radius) ** 2).mean(axis=1)
        weights = 1 / (1 + distances[:, None])
        model = np.linalg.lstsq(
            features(np.array(points)) * weights, results * weights, rcond=None
        )[0]
        candidates = draw(5000)
        expected = features(candidates) @ model
        best = np.argmin([loss(cells) for cells in expected])
        centre, radius = candidates[best], radius * SHRINK
        yield str(len(points)), *(plain(each, ".3f") for each in [loss(expected[best]), *centre])
    options.output.write_text(tournament(centre), encoding="utf-8")
    yield from paper.claims(*tables(expected[best]))


def main(argv: list[str] | None = None) -> None:
    parser = Parser(__doc__, fit, seed=1000)  # Each series takes the next seed.
    parser.add_size("rounds", 3, quick=1, help="how often the box moves")
    parser.add_size("trials", 12, quick=2, help="series in each round")
    parser.add_argument("--output", type=Path, default="paper.yaml", help="the fitted tournament")
    report(parser.parse(argv))


if __name__ == "__main__":
    main()
