"""Measures the partner: Jansen's two experiments, each mend alone, and who wins the war."""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from statistics import mean
from typing import Any

import partner_trials as trials
import vbattle
from partner_trials import Field, reference
from reporting import mean_and_reach

Run = dict[str, float]
Row = Sequence[str]

# As in the paper, two maps put the ally nearer than any enemy, and two do not.
FOUR_MAPS = {
    "plain, even": Field("field", 1, ((5, 5), (5, 25), (39, 5), (39, 25))),
    "river, even": Field("river", 2, ((5, 25), (5, 5), (39, 25), (39, 5))),
    "ruins, raider nearer": Field("ruins", 3, ((4, 4), (32, 26), (10, 26), (40, 4))),
    "plain, camp between": Field("field", 4, ((4, 25), (40, 23), (6, 4), (22, 24))),
}
FIRST_DRAWN = 101  # The commander was tuned on maps from 1000 up.
PAPER = {"use": reference(trials.Nearest), "caution": 0}
HELPERS = {
    "nearest enemy, shortest route": PAPER,
    "nearest enemy, safe route": reference(trials.Nearest),
    "point of attack, shortest route": {"use": "partner", "caution": 0},
    "`partner`": "partner",
}
ALLIES = {  # Each with its number of maps, as a multiple of --maps.
    "`captain`": ("captain", 6),
    "`partner`": ("partner", 6),
    "`partner`, to complement": ({"use": "partner", "recruit": "complement"}, 2),
}
SCORES = ("survival", "ally's losses", "in time")


@dataclass
class Study:
    seed: int
    runs: int
    """On each of the four maps."""
    maps: int

    def play(self, tournament: dict[str, Any], field: Field, battles: int, **more: Any) -> Any:
        seed = 10_000 * self.seed + field.seed
        settings = tournament | {"replays": 0}
        return vbattle.run(settings, battles=battles, seed=seed, strict=True, **more)

    def raids(self, field: Field, battles: int, *how: Any) -> list[Run]:
        ally = trials.Victim()
        self.play(trials.raid(field, *how), field, battles, minds={"ally": ally})
        return ally.runs

    def drawn(self, multiple: int = 1) -> Iterator[Field]:
        return (Field.drawn(FIRST_DRAWN + n) for n in range(max(multiple * self.maps, 2)))


def percent(runs: Iterable[Run], score: str) -> str:
    return f"{100 * mean(run[score] for run in runs):.1f}%"


def interval(values: Sequence[float], against: Sequence[float] | None = None) -> str:
    """A mean over maps with its 95% interval, or that of the difference on each map."""
    if against is not None:
        values = [one - other for one, other in zip(values, against, strict=True)]
    middle, reach = mean_and_reach(values)
    return f"{100 * middle:{'' if against is None else '+'}.0f} ± {100 * reach:.0f}"


def style(study: Study) -> Iterator[Row]:
    yield "Map", "Success", "By style", "`captain`: success", "`captain`: by style"
    everywhere: list[list[Run]] = [[], []]
    for name, field in FOUR_MAPS.items():
        allies = [trials.Builder(), trials.Builder()]
        for commander, ally, runs in zip(("partner", "captain"), allies, everywhere, strict=True):
            study.play(trials.building(field, commander), field, study.runs, minds={"ally": ally})
            runs += ally.runs
        yield name, *(percent(ally.runs, key) for ally in allies for key in ("success", "by style"))
    yield "All", *(percent(runs, key) for runs in everywhere for key in ("success", "by style"))


def defence(study: Study) -> Iterator[Row]:
    """Each figure is that of the paper's behaviour, and then that of `partner`."""
    scores = ("survival", "timely survival", "ally's losses")

    def row(name: str, both: list[list[Run]]) -> Row:
        means = [" → ".join(percent(runs, score) for runs in both) for score in scores]
        return name, *means, " → ".join(map(as_printed, both))

    yield "Map", *map(str.capitalize, scores), "As printed"
    everywhere: list[list[Run]] = [[], []]
    for name, field in FOUR_MAPS.items():
        both = [study.raids(field, study.runs, each, False) for each in (PAPER, "partner")]
        everywhere = [old + new for old, new in zip(everywhere, both, strict=True)]
        yield row(name, both)
    yield row("All", everywhere)


def as_printed(runs: list[Run]) -> str:
    """The paper's formula divides by those destroyed, so it is taken over the runs together."""
    sent, destroyed = (sum(run[key] for run in runs) for key in ("sent", "destroyed"))
    return f"{100 * (sent - destroyed) / destroyed:.0f}" if destroyed else "no losses"


def mends(study: Study) -> Iterator[Row]:
    yield "Setting", "Helper", *map(str.capitalize, SCORES), "Survival gained", "Losses changed"
    ends = {name: each for name, each in HELPERS.items() if each in (PAPER, "partner")}
    fields = list(study.drawn())
    for setting, helpers, fog, guarded in (
        ("in full view", HELPERS | {"stays at home": reference(trials.Camper)}, False, True),
        ("in fog", ends, True, True),
        ("in fog, camps unguarded", ends, True, False),
    ):
        first = None
        for name, helper in helpers.items():
            runs = [study.raids(field, 1, helper, fog, guarded)[0] for field in fields]
            columns = [[float(run[score]) for run in runs] for score in SCORES]
            gains = [interval(columns[n], first[n]) if first else "" for n in range(2)]
            yield "" if first else setting, name, *map(interval, columns), *gains
            first = first or columns


def wins(study: Study) -> Iterator[Row]:
    yield "Second commander", "Maps", "The team wins", "Gain"
    first = None
    for name, (commander, multiple) in ALLIES.items():
        won = []
        for field in study.drawn(multiple):
            results = study.play(trials.war(field, commander, True), field, 1)
            won.append(float(results.standing("partner")["wins"]))
        yield name, str(len(won)), interval(won), interval(won, first[: len(won)]) if first else ""
        first = first or won


def main() -> None:
    parts = {part.__name__: part for part in (style, defence, mends, wins)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--runs", type=int, default=5, help="on each of the four maps")
    parser.add_argument("--maps", type=int, default=100, help="for mends; wins takes a multiple")
    parser.add_argument("--only", choices=parts)
    arguments = parser.parse_args()
    study = Study(arguments.seed, arguments.runs, arguments.maps)
    for name in [arguments.only] if arguments.only else parts:
        print(f"\n{name}\n")
        for number, row in enumerate(parts[name](study)):
            print("| " + " | ".join(row) + " |", flush=True)
            if number == 0:
                print("|---" * len(row) + "|")


if __name__ == "__main__":
    main()
