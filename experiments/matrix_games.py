"""WoLF closes in on the equilibrium of two matrix games, where PHC keeps circling it.

This is Bowling and Veloso's result, run through the learners' own `pick` and `learn`. A matrix game
is no battle, so unlike the other experiments this one reaches past the public API.
"""

import argparse
from statistics import fmean

from reporting import Claim, print_claims
from vbattle_minds.tabular.learner_file import SavedRow
from vbattle_minds.tabular.learners import Phc, Wolf
from vbattle_minds.tabular.q_table import QTable
from vbattle_world.seeds import Dice, derive_seed

ROUNDS = 1_000_000
SAMPLE_EVERY = 100

# The first player's payoffs, and each player's first policy. An even policy is the equilibrium,
# so a learner that started there would pass without learning.
GAMES = {
    "matching pennies": ([[1, -1], [-1, 1]], [[0.2, 0.8], [0.8, 0.2]]),
    "rock-paper-scissors": (
        [[0, -1, 1], [1, 0, -1], [-1, 1, 0]],
        [[0.8, 0.1, 0.1], [0.1, 0.8, 0.1]],
    ),
}
# alpha = 1 / (100 + t / 10,000) and delta = 1 / (20,000 + t).
SCHEDULES = {"alpha": 0.01, "alpha_halves": 10**6, "delta": 1 / 20_000, "delta_halves": 20_000}


def make_learner(name: str) -> Phc:
    if name == "WoLF":
        return Wolf(**SCHEDULES, epsilon=0.05, losing=2)
    return Phc(**SCHEDULES, epsilon=0.05)


def starting_at(policy: list[float]) -> QTable:
    table = QTable([str(choice) for choice in range(len(policy))])
    zeros, shares = [0.0] * len(policy), list(policy)
    table.load([SavedRow(state="the only state", values=zeros, policy=shares, average=shares)])
    return table


def mean_error(game: str, learner: str, seed: int) -> float:
    """The first player's greatest distance from even play, averaged over the second half."""
    payoffs, policies = GAMES[game]
    one, other = make_learner(learner), make_learner(learner)
    mine, theirs = map(starting_at, policies)
    dice = Dice(derive_seed(game, seed))
    legal = 2 ** len(payoffs) - 1
    errors = []
    for played in range(ROUNDS):
        move, reply = (
            one.learning.pick(mine, 0, legal, dice, 0),
            other.learning.pick(theirs, 0, legal, dice, 0),
        )
        one.learning.learn(mine, 0, legal, move, payoffs[move][reply])
        other.learning.learn(theirs, 0, legal, reply, -payoffs[move][reply])
        if played >= ROUNDS // 2 and played % SAMPLE_EVERY == 0:
            errors.append(max(abs(share - 1 / len(payoffs)) for share in mine.values(0, 1)))
    return fmean(errors)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1, help="the first seed")
    parser.add_argument("--seeds", type=int, default=20, help="how many")
    parser.add_argument("--json", action="store_true", help="print only the claims")
    given = parser.parse_args()
    seeds = range(given.seed, given.seed + given.seeds)
    claims = []
    for game in GAMES:
        phc, wolf = ([mean_error(game, name, seed) for seed in seeds] for name in ("PHC", "WoLF"))
        claims += [
            Claim(f"PHC circles in {game}: mean error over 0.10", min(phc), min(phc) > 0.10),
            Claim(f"WoLF converges in {game}: mean error under 0.05", max(wolf), max(wolf) < 0.05),
        ]
        if not given.json:
            print(
                f"{game}: PHC's mean error is {min(phc):.3f} to {max(phc):.3f}, "
                f"and WoLF's {min(wolf):.3f} to {max(wolf):.3f}"
            )
    print_claims(claims, given.json)


if __name__ == "__main__":
    main()
