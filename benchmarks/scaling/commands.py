"""The jobs of the commands that need no broker, but for those of contests."""

import shlex
import shutil
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.scaling import inputs
from benchmarks.scaling.inputs import Fields, stored, written
from benchmarks.scaling.jobs import Action, add_job
from vbattle.cli import program

TRIVIAL_MIND = """
import vbattle

class Trivial(vbattle.Mind):
    def decide(self, view):
        return view.dice.choice(view.verbs)
"""


def vbattle(line: str) -> None:
    """Run a command in this process."""
    if status := program(shlex.split(line), standalone_mode=False):
        raise SystemExit(f"vbattle {line} exited with {status}")


def add(words: str, usual: int, unit: str, rest: Callable[[int], str]) -> None:
    """Add the job of a command. `rest` prepares its input, and gives the arguments for that."""
    command = " ".join(words.split()[: 2 if words.startswith("contest") else 1])
    variant = words.removeprefix(command).strip()
    add_job(
        f"vbattle {command}", usual, unit, lambda n: partial(vbattle, f"{words} {rest(n)}"), variant
    )


def on_file(fields_for: Callable[[int], Fields]) -> Callable[[int], str]:
    return lambda size: written(fields_for(size))


def on_database(fields_for: Callable[[int], Fields]) -> Callable[[int], str]:
    return lambda size: f"--db {stored(fields_for(size))}"


def with_python_mind(battles: int) -> Fields:
    Path("trivial.py").write_text(TRIVIAL_MIND)
    return inputs.duels(battles, "trivial.py")


def with_own_warriors(pairs: int) -> Fields:
    fields = inputs.pairs(pairs)
    for number, faction in enumerate(fields["factions"].values()):
        faction["warriors"] = [inputs.OX | {"hp": 20, "ep": 60 + number}]
    return fields


add("run", 20_000, "battles", on_file(inputs.duels))
add("run", 300, "kept battles", on_file(inputs.kept_duels))
add("run", 3000, "battles of a Python mind", on_file(with_python_mind))
add("run", 3000, "rounds of matches", on_file(lambda n: inputs.duels(n, rounds=3)))
add("run", 10, "series", on_file(inputs.learning))
add("run", 500, "pairs", on_file(inputs.pairs))
add("run", 500, "pairs of different warriors", on_file(with_own_warriors))
add("run", 200, "lanes", on_file(lambda n: inputs.skirmishes(n, lanes=n)))
add("run", 1000, "warriors", on_file(inputs.armies))
add("run", 1000, "warriors with captains", on_file(partial(inputs.armies, commander="captain")))
add("run", 10_000, "cells", on_file(lambda n: inputs.armies(16, inputs.field(n))))
add("run", 20_000, "ticks", on_file(inputs.long_duel))
add("run --log events.jsonl", 100, "kept battles", on_file(inputs.kept_duels))
add("run --jobs 2", 20, "series", on_file(inputs.learning))

add("check", 100, "factions", on_file(inputs.league))
add("check", 1000, "warriors", on_file(inputs.armies))
add("check", 10_000, "cells", on_file(lambda n: inputs.armies(16, inputs.field(n))))
add("compare fencer random", 10_000, "battles", lambda n: f"--min-battles {n} --max-battles {n}")
_EVOLUTION = "--seed 1 --judge-battles 20 --against random"
add("evolve fencer", 4, "generations", lambda n: f"--generations {n} {_EVOLUTION}")
add("evolve fencer", 40, "individuals", lambda n: f"--population {n} --generations 3 {_EVOLUTION}")

for words in ("report", "report --html", "report --plot curves.png"):
    add(words, 20_000, "battles", on_database(inputs.duels))
    add(words, 20, "series", on_database(inputs.learning))
for words in ("report", "report --json", "report --csv", "report --html"):
    add(words, 500, "pairs", on_database(inputs.pairs))
add("report", 100, "factions", on_database(lambda n: inputs.league(n, 100 * n, pairing="random")))
add("report", 3000, "rounds of matches", on_database(lambda n: inputs.duels(n, rounds=3)))
add("report --battle 0", 1000, "warriors", on_database(inputs.armies))
add("report --list", 10, "runs", lambda n: f"--db {stored(inputs.duels(2), runs=n)}")

add("verify", 300, "kept battles", on_database(inputs.kept_duels))
add("verify", 1000, "warriors", on_database(inputs.armies))
add("verify", 20_000, "ticks", on_database(inputs.long_duel))

for suffix in ("csv", "json", "jsonl", "parquet"):
    add(f"export -o out.{suffix}", 20_000, "battles", on_database(inputs.duels))
add("export -o out.parquet", 300, "kept battles", on_database(inputs.kept_duels))
for suffix in ("csv", "html", "jsonl", "vbr"):
    add(f"export --battle 0 -o out.{suffix}", 500, "warriors", on_database(inputs.armies))
add("export --battle 0 -o out.vbr", 20_000, "ticks", on_database(inputs.long_duel))
add("export --learned red -o out.json", 20, "series", on_database(inputs.learning))
add(
    "delete tournament",
    300,
    "kept battles",
    lambda n: f"--db {shutil.copy(stored(inputs.kept_duels(n)), '.')}",
)


def map_size(cells: int) -> str:
    return "--width {width} --height {height}".format_map(inputs.field(cells))


def typed_map(cells: int) -> str:
    vbattle(f"map field {map_size(cells)} -o typed.yaml")
    return "typed.yaml"


for generator in ("field", "fort", "river", "ruins"):
    add(f"map {generator}", 10_000, "cells", map_size)
add("map -o map.json", 10_000, "cells", typed_map)


def new_projects(count: int) -> Action:
    return lambda: [vbattle(f"init project{number}") for number in range(count)]


def seats(count: int) -> str:
    for number in range(count):
        Path("stack/seats", f"seat{number}").mkdir(parents=True)
    return "stack"


def served_mind(battles: int) -> Fields:
    command = f"{shlex.quote(sys.executable)} -m vbattle mind fencer"
    return inputs.duels(battles, {"command": command}, lanes=100)


add_job("vbattle init", 2, "projects", new_projects)
add("logins", 30, "seats", seats)
add_job(
    "vbattle mind", 1000, "battles", lambda n: partial(vbattle, f"run {written(served_mind(n))}")
)
