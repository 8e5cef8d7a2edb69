"""Measures the claims: the assault, planning again, and each kind of mission."""

import argparse
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from statistics import mean
from typing import Any

import vbattle
from reporting import mean_and_reach
from vbattle_analysis.intervals import wilson
from vbattle_minds.planner.planner import Planner, PlannerState
from vbattle_runner.tournament.loader import load_tournament

FIRST_MAP = 101  # It was tuned on the forts of seeds 1 to 10.
CLOSING_TICK = 100
ORDINARY: dict[str, Any] = {
    "none": None,
    "captain": "captain",
    "captain, bound 4": {"use": "captain", "bound": 4},
    "captain, charge 5": {"use": "captain", "charge": 5},
    "captain, breadth 8": {"use": "captain", "breadth": 8},
    "rules": "rules",
}
# `captain` only forms a line if its side's objective is to kill, so it is given that chance too.
# The garrison loses either way when the keep is taken.
OBJECTIVES: dict[str, Any] = {"hold": {}, "kill": {"sides.0.objective": "kill"}}
DEFEND = {"sides.0.objective": {"kind": "defend", "place": "flag", "ticks": 450}}
SURVIVE = {"sides.0.objective": {"kind": "survive", "ticks": 450}}
MISSIONS: list[tuple[str, str, dict[str, Any]]] = [
    ("assault", "siege", {}),
    ("defend", "outpost", DEFEND),
    ("reconnoitre", "patrol", {}),
    ("secure", "outpost", {}),
    ("secure", "flag", {}),
    ("destroy", "skirmish", {}),
    ("destroy", "company", {}),
    ("survive", "outpost", SURVIVE),
    ("escort", "escort", {}),
]


def group(**counts: int) -> list[dict[str, Any]]:
    return [{"warrior": name, "count": count} for name, count in counts.items()]


def platoon(name: str) -> dict[str, Any]:
    squads = [
        group(sapper=3, swordsman=8),
        group(swordsman=10),
        group(spearman=10, healer=1),
        group(archer=8),
    ]
    units = [{"name": f"{name} {n}", "warriors": each} for n, each in enumerate(squads, 1)]
    return {"name": name, "units": units}


COMPANIES: dict[str, dict[str, Any]] = {
    "three platoons, six ways": {
        "map.ways": 6,
        "sides.0.units": [platoon(name) for name in ("first", "second", "third")],
        "sides.1.warriors": group(swordsman=22, spearman=19, crossbowman=10, archer=9, healer=4),
    },
    "five platoons, five ways": {},
}


@dataclass
class Row:
    part: str
    name: str
    value: float
    low: float
    high: float


def over_maps(part: str, name: str, values: list[float], least: float = 0) -> Row:
    """The interval takes each map as one trial, since battles on one map are alike."""
    middle, reach = mean_and_reach(values) if len(values) > 1 else (values[0], 2)
    return Row(part, name, middle, max(middle - reach, least), min(middle + reach, 1))


def gain(part: str, name: str, ours: list[float], theirs: list[float]) -> Row:
    return over_maps(part, name, [a - b for a, b in zip(ours, theirs, strict=True)], least=-1)


@dataclass
class Trials:
    seed: int
    maps: range
    battles: int

    def share(self, source: str, commander: Any, changes: dict[str, Any], battles: int) -> float:
        """How often red wins as the first side. All warriors have the mind `soldier`."""
        red = {"mind": "soldier"} | ({"commander": commander} if commander else {})
        fixed = {"factions.red": red, "factions.blue.mind": "soldier", "swap_sides": False}
        settings = {"seed": self.seed, "replays": 0} | fixed | changes
        results = vbattle.run(source, set=settings, battles=battles, strict=True)
        return float(results.standing("red")["wins"] / battles)

    def on_fort(self, fort: int, commander: Any, changes: dict[str, Any]) -> float:
        where = {"map.seed": fort, "seed": 1000 * self.seed + fort}
        return self.share("assault", commander, changes | where, self.battles)


def assault(trials: Trials) -> Iterator[Row]:
    shares = {}
    for objective, changes in OBJECTIVES.items():
        for name, commander in ORDINARY.items():
            if objective == "kill" or "," not in name:  # These options only shape the line.
                label = f"{name} ({objective})"
                shares[label] = [trials.on_fort(fort, commander, changes) for fort in trials.maps]
                yield over_maps("assault", label, shares[label])
    planned = [trials.on_fort(fort, "planner", {}) for fort in trials.maps]
    yield over_maps("assault", "planner", planned)
    best = max(shares, key=lambda label: mean(shares[label]))
    yield gain("assault", f"planner, less {best}", planned, shares[best])


class Telltale(Planner):
    """Gives away the cells of the quickest way in that its plan uses, and then does nothing."""

    way: tuple[tuple[int, int], ...] = ()

    def command(self, view: vbattle.UnitView) -> None:
        if PlannerState not in view.bout.scratch:
            super().command(view)
            sites = view.bout.scratch[PlannerState].operation.situation.sites
            Telltale.way = next(site.way for site in sites if site.way)


def chosen_way(trials: Trials, fort: int, changes: dict[str, Any]) -> str:
    trials.share("assault", f"{__name__}:Telltale", changes | {"map.seed": fort}, 1)
    hexmap = load_tournament("assault", changes | {"map.seed": fort}).tournament.map
    assert hexmap is not None
    ways = {name: cells for name, cells in hexmap.places.items() if name.startswith("way")}
    return min(ways, key=lambda name: min(hexmap.distance(c, Telltale.way[0]) for c in ways[name]))


def closing(trials: Trials) -> Iterator[Row]:
    for company, changes in COMPANIES.items():
        shares: dict[bool, list[float]] = {True: [], False: []}
        for fort in trials.maps:
            way = chosen_way(trials, fort, changes)
            closed = changes | {
                "changes": [{"place": way, "terrain": "rock", "tick": CLOSING_TICK}]
            }
            for replan, found in shares.items():
                found.append(trials.on_fort(fort, {"use": "planner", "replan": replan}, closed))
        yield over_maps("closing", f"{company}: planning again", shares[True])
        yield over_maps("closing", f"{company}: keeping to the plan", shares[False])
        yield gain("closing", f"{company}: the difference", shares[True], shares[False])


def missions(trials: Trials) -> Iterator[Row]:
    battles = len(trials.maps) * trials.battles
    for mission, scenario, changes in MISSIONS:
        for commander in ("planner", "captain", None):
            share = trials.share(scenario, commander, changes, battles)
            name = f"{mission} in {scenario}: {commander or 'none'}"
            yield Row("missions", name, share, *wilson(share, battles))


def main() -> None:
    parts = {part.__name__: part for part in (assault, closing, missions)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--maps", type=int, default=20)
    parser.add_argument("--battles", type=int, default=4, help="on each map")
    parser.add_argument("--only", choices=parts)
    parser.add_argument("--json", action="store_true")
    arguments = parser.parse_args()
    trials = Trials(arguments.seed, range(FIRST_MAP, FIRST_MAP + arguments.maps), arguments.battles)
    rows = []
    for name in [arguments.only] if arguments.only else parts:
        for row in parts[name](trials):
            rows.append(asdict(row))
            if not arguments.json:
                interval = f"({row.low:.0%} to {row.high:.0%})"
                print(f"{row.part:9}{row.value:5.0%} {interval:16}{row.name}", flush=True)
    if arguments.json:
        print(json.dumps({"rows": rows}))


if __name__ == "__main__":
    main()
