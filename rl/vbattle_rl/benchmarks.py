"""The benchmark scenarios. A versioned name always stands for the same task."""

from collections import Counter
from typing import Any, NamedTuple

from vbattle_schemas.errors import InputError
from vbattle_world.mind import Mind


class MapSets(NamedTuple):
    """The sets of maps that a scenario on a generated map is played on."""

    seeds: dict[str, range]
    """For each set, the seeds that the generator is given."""
    are_drawn: bool
    """Whether each episode draws its map from the set. Otherwise it takes the next."""


_VERSIONS = {
    1: MapSets({"training": range(1, 9), "held-out": range(101, 109)}, are_drawn=False),
    2: MapSets({"training": range(1, 33), "held-out": range(1001, 1033)}, are_drawn=True),
}
BENCHMARKS = {
    f"{task}-v{version}": map_sets
    for version, map_sets in _VERSIONS.items()
    for task in ("duel", "skirmish-3v3", "flag-8v8", "battle-80v80")
}


def is_benchmark(source: object) -> bool:
    return isinstance(source, str) and source in BENCHMARKS


def map_sets_of(source: object) -> MapSets:
    """A benchmark's sets of maps. Any other scenario has those of version 1."""
    return BENCHMARKS[str(source)] if is_benchmark(source) else _VERSIONS[1]


def evaluate(
    benchmark: str,
    mind: str | dict[str, Any] | Mind | type[Mind],
    *,
    maps: str = "held-out",
    battles: int = 1024,
    seed: int = 1,
) -> dict[str, Any]:
    """Play a mind against a benchmark's opponent: its `wins`, `losses`, `draws` and `win_rate`.

    The battles are shared among the maps, rounded up so that each has the same even number.
    """
    from vbattle_runner.tournament.loader import load_tournament
    from vbattle_runner.tournament_runner import run

    if not is_benchmark(benchmark):
        raise InputError(f"'{benchmark}' is not one of the benchmarks: {', '.join(BENCHMARKS)}.")
    sets = BENCHMARKS[benchmark].seeds
    if maps not in sets:
        raise InputError(f"maps: give one of: {', '.join(sets)}.")
    has_map = load_tournament(benchmark).tournament.map is not None
    on_each_map = [{"map.seed": each} for each in sets[maps]] if has_map else [{}]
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
