"""The melee beside MAgent2, and at ten times the size. Each rate is per second of CPU time.

Start-up and the first battles, which survey the map, are left out, as they are for the peer:
each figure is the difference between a long run and a short one.
"""

import json
from statistics import median

from benchmarks.common import peer, report, run

ROUNDS = 3
ARMY = {
    "swordsman": 180,
    "spearman": 100,
    "knight": 40,
    "archer": 110,
    "crossbowman": 50,
    "healer": 20,
}


def enlarged(times: int) -> list[str]:
    """The melee on a longer front, so that each warrior has the same battle to fight."""
    warriors = [{"warrior": name, "count": count * times} for name, count in ARMY.items()]
    sides = json.dumps([{"warriors": warriors}] * 2)
    return ["--set", f"sides={sides}", "--set", f"map.height={70 * times + 1}"]


def melee(short: int, long: int, *changes: str) -> tuple[float, float]:
    """The decisions per second, and the peak memory in MB."""
    first, second = (
        run("melee", "--battles", str(battles), "--db", "none", "--set", "replays=0", *changes)
        for battles in (short, long)
    )
    decisions = second.output["decisions"] - first.output["decisions"]
    return decisions / (second.cpu_seconds - first.cpu_seconds), second.peak_megabytes


def one_round() -> dict[str, float]:
    magent = peer("magent2-raw-large")
    idle = run("bridge", "--battles", "2", "--db", "none").peak_megabytes
    rate, memory = melee(2, 42)
    large_rate, large_memory = melee(1, 5, *enlarged(10))
    return {
        "decisions/s: magent2-raw-large": magent,
        "decisions/s: melee": rate,
        "ratio: melee to magent2-raw-large": rate / magent,
        "decisions/s: 10,000 warriors": large_rate,
        "ratio: cost of a decision at 10,000 warriors to 1,000": rate / large_rate,
        "MB above a duel: 1,000 warriors": memory - idle,
        "MB above a duel: 10,000 warriors": large_memory - idle,
    }


def main() -> None:
    rounds = [one_round() for _ in range(ROUNDS)]
    report({figure: median(each[figure] for each in rounds) for figure in rounds[0]})


if __name__ == "__main__":
    main()
