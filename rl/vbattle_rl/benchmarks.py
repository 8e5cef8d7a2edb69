"""The benchmark scenarios. A versioned name always stands for the same task."""

from collections import Counter
from typing import Any

from vbattle_schemas.errors import InputError
from vbattle_world.mind import Mind

BENCHMARKS = ("duel-v1", "skirmish-3v3-v1", "flag-8v8-v1", "battle-80v80-v1")
MAP_SETS = {"training": range(1, 9), "held-out": range(101, 109)}
"""The seeds that a scenario's map generator is given."""


def is_benchmark(source: object) -> bool:
    return isinstance(source, str) and source in BENCHMARKS


def evaluate(
    benchmark: str,
    mind: str | dict[str, Any] | Mind | type[Mind],
    *,
    maps: str = "held-out",
    battles: int = 1024,
    seed: int = 1,
) -> dict[str, Any]:
    """Play a mind against a benchmark's opponent: its `wins`, `losses`, `draws` and `win_rate`.

    The battles are shared among the maps, rounded up so that each has as many from either side.
    """
    from vbattle_runner.tournament.loader import load_tournament
    from vbattle_runner.tournament_runner import run

    if not is_benchmark(benchmark):
        raise InputError(f"'{benchmark}' is not one of the benchmarks: {', '.join(BENCHMARKS)}.")
    if maps not in MAP_SETS:
        raise InputError(f"maps: give one of: {', '.join(MAP_SETS)}.")
    has_map = load_tournament(benchmark).tournament.map is not None
    on_each_map = [{"map.seed": each} for each in MAP_SETS[maps]] if has_map else [{}]
    written = isinstance(mind, str | dict)
    counts: Counter[str] = Counter()
    for index, on_map in enumerate(on_each_map):
        standing = run(
            benchmark,
            battles=2 * -(-battles // (2 * len(on_each_map))),
            seed=seed * len(on_each_map) + index,
            set=on_map | {"replays": 0} | ({"factions.red.mind": mind} if written else {}),
            minds=None if isinstance(mind, str | dict) else {"red": mind},
            strict=True,
        ).standing("red")
        counts.update({key: standing[key] for key in ("wins", "losses", "draws")})
    return {"battles": counts.total(), **counts, "win_rate": counts["wins"] / counts.total()}
