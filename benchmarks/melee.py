"""The melee beside MAgent2, and at ten times the size. Each rate is per second of CPU time.

Start-up and the first battles, which survey the map, are left out, as they are for the peer:
each figure is the difference between a long run and a short one.
"""

import json

from benchmarks.common import Figures, medians, peer, report, run, with_ratios

RATIOS = {
    "ratio: melee to magent2-raw-large": ("decisions/s: melee", "decisions/s: magent2-raw-large"),
    "ratio: speed at 10,000 warriors to 1,000": (
        "decisions/s: 10,000 warriors",
        "decisions/s: melee",
    ),
}
ARMY = {
    "swordsman": 180,
    "spearman": 100,
    "knight": 40,
    "archer": 110,
    "crossbowman": 50,
    "healer": 20,
}


def enlarged(times: int) -> list[str]:
    """Return the flags for a melee on a longer front, with the same battle for each warrior."""
    warriors = [{"warrior": name, "count": count * times} for name, count in ARMY.items()]
    sides = json.dumps([{"warriors": warriors}] * 2)
    return ["--set", f"sides={sides}", "--set", f"map.height={70 * times + 1}"]


def melee(short: int, long: int, *changes: str) -> tuple[float, float]:
    """Return the decisions per second, and the peak memory in MB."""
    first, second = (
        run("melee", "--battles", str(battles), "--db", "none", "--set", "replays=0", *changes)
        for battles in (short, long)
    )
    decisions = second.output["decisions"] - first.output["decisions"]
    return decisions / (second.cpu_seconds - first.cpu_seconds), second.peak_megabytes


def one_round() -> Figures:
    magent = peer("magent2-raw-large")
    idle = run("bridge", "--battles", "2", "--db", "none").peak_megabytes
    rate, memory = melee(2, 42)
    large_rate, large_memory = melee(1, 5, *enlarged(10))
    return {
        "decisions/s: magent2-raw-large": magent,
        "decisions/s: melee": rate,
        "decisions/s: 10,000 warriors": large_rate,
        "MB above a duel: 1,000 warriors": memory - idle,
        "MB above a duel: 10,000 warriors": large_memory - idle,
    }


if __name__ == "__main__":
    report(with_ratios(medians(one_round), RATIOS))
