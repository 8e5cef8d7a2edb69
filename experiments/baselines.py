"""Makes the table of baselines: each built-in mind on each benchmark scenario."""

import argparse

import vbattle
from reporting import Claim, print_claims

MINDS = ("random", "fencer", "novice", "soldier", "veteran")
BENCHMARKS = {
    # How many battles, which of its sets of maps, and its opponent.
    "duel-v1": (1024, ["held-out"], "fencer"),
    "skirmish-3v3-v1": (1024, ["training", "held-out"], "novice"),
    "flag-8v8-v1": (1024, ["training", "held-out"], "soldier"),
    "battle-80v80-v1": (128, ["training", "held-out"], "soldier"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    claims = []
    table = [["Benchmark", "Maps", "Battles", *(f"`{mind}`" for mind in MINDS)]]
    table.append(["---"] * len(table[0]))
    for name, (battles, map_sets, opponent) in BENCHMARKS.items():
        for maps in map_sets:
            scores = {
                mind: vbattle.evaluate(name, mind, maps=maps, battles=battles, seed=arguments.seed)
                for mind in MINDS
                if mind != "fencer" or opponent == "fencer"  # It only duels.
            }
            rates = [f"{scores[mind]['win_rate']:.1%}" if mind in scores else "" for mind in MINDS]
            table.append([f"`{name}`", maps if len(map_sets) > 1 else "", f"{battles:,}", *rates])
            chance, mirror = scores["random"]["win_rate"], scores[opponent]
            claim = f"random play wins under a tenth of {name} ({maps})"
            claims.append(Claim(claim, chance, chance < 0.1))
            decided = mirror["wins"] + mirror["losses"]
            share = mirror["wins"] / decided
            claim = (
                f"against itself, {opponent} wins half of the decided battles of {name} ({maps})"
            )
            fair = abs(share - 0.5) < 1.5 / decided**0.5  # Three standard errors.
            claims.append(Claim(claim, share, fair))
    if not arguments.json:
        print("\n".join(f"| {' | '.join(row)} |" for row in table))
    print_claims(claims, arguments.json)


if __name__ == "__main__":
    main()
