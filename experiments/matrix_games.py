"""Bowling and Veloso's experiment: WoLF converges in two matrix games, where PHC keeps circling.

It calls the learners' own `pick` and `learn`. A matrix game is not a battle, so this script reaches
past the public API.
"""

from argparse import Namespace
from statistics import fmean

from reporting import Claim, Findings, Heading, Parser, plain, report, seeds_of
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
    """A table of one state, with that policy."""
    table = QTable([str(choice) for choice in range(len(policy))])
    zeros, probabilities = [0.0] * len(policy), list(policy)
    table.load(
        [
            SavedRow(
                state="the only state", values=zeros, policy=probabilities, average=probabilities
            )
        ]
    )
    return table


def mean_error(game: str, learner: str, seed: int, rounds: int = ROUNDS) -> float:
    """The first player's greatest distance from even play, averaged over the second half."""
    payoffs, policies = GAMES[game]
    one, other = make_learner(learner), make_learner(learner)
    mine, theirs = map(starting_at, policies)
    stream = Dice(derive_seed(game, seed))
    action_mask = 2 ** len(payoffs) - 1
    errors = []
    for played in range(rounds):
        move, reply = (
            one.learning.pick(mine, 0, action_mask, stream, 0),
            other.learning.pick(theirs, 0, action_mask, stream, 0),
        )
        one.learning.learn(mine, 0, action_mask, move, payoffs[move][reply])
        other.learning.learn(theirs, 0, action_mask, reply, -payoffs[move][reply])
        if played >= rounds // 2 and (played - rounds // 2) % SAMPLE_EVERY == 0:
            errors.append(max(abs(p - 1 / len(payoffs)) for p in mine.values(0, 1)))
    return fmean(errors)


def games(options: Namespace) -> Findings:
    yield Heading(["Learner and game", "Least error", "Greatest error"])
    for game in GAMES:
        errors = {}
        for name in ("PHC", "WoLF"):
            errors[name] = [mean_error(game, name, s, options.rounds) for s in seeds_of(options)]
            yield f"{name} in {game}", *(plain(end(errors[name]), ".3f") for end in (min, max))
        phc, wolf = min(errors["PHC"]), max(errors["WoLF"])
        yield Claim(f"PHC circles in {game}: mean error over 0.10", phc, phc > 0.10)
        yield Claim(f"WoLF converges in {game}: mean error under 0.05", wolf, wolf < 0.05)


def main(argv: list[str] | None = None) -> None:
    parser = Parser(__doc__, games)
    parser.add_seeds(20)
    parser.add_size("rounds", ROUNDS, quick=2000, help="in each game")
    report(parser.parse(argv))


if __name__ == "__main__":
    main()
