"""Three experiments on `planner`: the assault, a way in that closes, and each kind of mission."""

from dataclasses import dataclass
from typing import Any

import vbattle
from reporting import (
    Claim,
    Findings,
    Heading,
    Measure,
    Parser,
    differences,
    map_seed,
    mean_of,
    ranged,
    report,
)
from vbattle_analysis.intervals import wilson
from vbattle_minds.planner.planner import Planner, PlannerState
from vbattle_runner.tournament.loader import load_tournament

FIRST_FORT = 101  # The planner was tuned on forts 1 to 10.
CLOSING_TICK = 100
OTHER_COMMANDERS: dict[str, Any] = {
    "none": None,
    "captain": "captain",
    "captain, bound 4": {"use": "captain", "bound": 4},
    "captain, charge 5": {"use": "captain", "charge": 5},
    "captain, breadth 8": {"use": "captain", "breadth": 8},
    "rules": "rules",
}
# `captain` forms a line only if its side's objective is to kill, so that objective is tried too.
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
CLAIMED_MISSIONS = ("assault", "defend", "reconnoitre", "survive")
"""Those in which the planner is claimed to beat both `captain` and no commander."""


def troops(**counts: int) -> list[dict[str, Any]]:
    return [{"warrior": name, "count": count} for name, count in counts.items()]


def platoon(name: str) -> dict[str, Any]:
    squads = [
        troops(sapper=3, swordsman=8),
        troops(swordsman=10),
        troops(spearman=10, healer=1),
        troops(archer=8),
    ]
    units = [{"name": f"{name} {n}", "warriors": each} for n, each in enumerate(squads, 1)]
    return {"name": name, "units": units}


WAYS_TO_SPARE = "three platoons, six ways"
COMPANIES: dict[str, dict[str, Any]] = {
    WAYS_TO_SPARE: {
        "map.ways": 6,
        "sides.0.units": [platoon(name) for name in ("first", "second", "third")],
        "sides.1.warriors": troops(swordsman=22, spearman=19, crossbowman=10, archer=9, healer=4),
    },
    "five platoons, five ways": {},
}


@dataclass
class Study:
    """The seed and sizes of one run of the script."""

    seed: int
    maps: int
    battles: int
    """On each map."""

    @property
    def forts(self) -> list[int]:
        return [map_seed(FIRST_FORT + number, self.seed) for number in range(self.maps)]

    def win_rate(self, source: str, commander: Any, changes: dict[str, Any], battles: int) -> float:
        """How often red wins as the first side. All warriors have the mind `soldier`."""
        red = {"mind": "soldier"} | ({"commander": commander} if commander else {})
        fixed = {"factions.red": red, "factions.blue.mind": "soldier", "swap_sides": False}
        settings = {"seed": self.seed, "replays": 0} | fixed | changes
        results = vbattle.run(source, set=settings, battles=battles, strict=True)
        return float(results.standing("red")["wins"] / battles)

    def on_fort(self, fort: int, commander: Any, changes: dict[str, Any]) -> float:
        seeds = {"map.seed": fort, "seed": 1000 * self.seed + fort}
        return self.win_rate("assault", commander, changes | seeds, self.battles)


def over_forts(values: list[float], least: float = 0) -> Measure:
    """The mean. Its interval takes each fort as one observation, as battles on one are alike."""
    mean = mean_of(values)
    return ranged(mean.value, max(mean.low, least), min(mean.high, 1), ".0%")


def assault(study: Study) -> Findings:
    yield Heading(["Commander", "Takes the keep"])
    others = {}
    for objective, changes in OBJECTIVES.items():
        for name, commander in OTHER_COMMANDERS.items():
            if objective == "kill" or "," not in name:  # The captain's options only shape its line.
                label = f"{name} ({objective})"
                others[label] = [study.on_fort(fort, commander, changes) for fort in study.forts]
                yield label, over_forts(others[label])
    planned = [study.on_fort(fort, "planner", {}) for fort in study.forts]
    yield "planner", over_forts(planned)
    best = max(others, key=lambda label: sum(others[label]))
    gain = over_forts(differences(planned, others[best]), least=-1)
    yield f"planner, less {best}", gain
    yield Claim(
        "planner takes the keep more often than the best of the rest", gain.value, gain.low > 0
    )


class PlanProbe(Planner):
    """A planner that records the cells of its plan's quickest way in, and then does nothing."""

    way: tuple[tuple[int, int], ...] = ()

    def command(self, view: vbattle.UnitView) -> None:
        if PlannerState not in view.bout.scratch:
            super().command(view)
            sites = view.bout.scratch[PlannerState].operation.situation.sites
            PlanProbe.way = next(site.way for site in sites if site.way)


def chosen_way(study: Study, fort: int, changes: dict[str, Any]) -> str:
    """The name on the map of the quickest way in that the planner's first plan uses."""
    study.win_rate("assault", f"{__name__}:PlanProbe", changes | {"map.seed": fort}, 1)
    hexmap = load_tournament("assault", changes | {"map.seed": fort}).tournament.map
    assert hexmap is not None
    ways = {name: cells for name, cells in hexmap.places.items() if name.startswith("way")}
    return min(ways, key=lambda name: min(hexmap.distance(c, PlanProbe.way[0]) for c in ways[name]))


def closing(study: Study) -> Findings:
    yield Heading(["Company", "Planning again", "Keeping the plan", "Gain"])
    for company, changes in COMPANIES.items():
        replanning: list[float] = []
        keeping: list[float] = []
        for fort in study.forts:
            way = chosen_way(study, fort, changes)
            closed = changes | {
                "changes": [{"place": way, "terrain": "rock", "tick": CLOSING_TICK}]
            }
            replanning.append(study.on_fort(fort, {"use": "planner", "replan": True}, closed))
            keeping.append(study.on_fort(fort, {"use": "planner", "replan": False}, closed))
        gain = over_forts(differences(replanning, keeping), least=-1)
        yield company, over_forts(replanning), over_forts(keeping), gain
        if company == WAYS_TO_SPARE:
            yield Claim("with a way to spare, planning again helps", gain.value, gain.low > 0)
        else:
            claim = "with none to spare, it makes no clear difference"
            yield Claim(claim, gain.value, gain.low <= 0 <= gain.high)


def missions(study: Study) -> Findings:
    yield Heading(["Mission", "planner", "captain", "No commander"])
    battles = study.maps * study.battles
    for mission, scenario, changes in MISSIONS:
        rates = [
            study.win_rate(scenario, c, changes, battles) for c in ("planner", "captain", None)
        ]
        planner, *others = (ranged(rate, *wilson(rate, battles), ".0%") for rate in rates)
        yield f"{mission} in {scenario}", planner, *others
        if mission in CLAIMED_MISSIONS:
            best = max(others, key=lambda other: other.value)
            claim = f"to {mission} in {scenario}, planner beats captain and no commander"
            yield Claim(claim, planner.value - best.value, planner.low > best.high)


def main(argv: list[str] | None = None) -> None:
    parser = Parser(__doc__, {"assault": assault, "closing": closing, "missions": missions})
    parser.add_size("maps", 20, quick=1, help="how many forts")
    parser.add_size("battles", 4, quick=1, help="on each fort")
    options = parser.parse(argv)
    report(options, Study(options.seed, options.maps, options.battles))


if __name__ == "__main__":
    main()
