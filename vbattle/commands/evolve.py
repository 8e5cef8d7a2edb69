"""`vbattle evolve`."""

import sys
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Annotated, Any

import typer

from vbattle.commands._options import (
    AsJson,
    ClusterOption,
    EncodingOption,
    JobsOption,
    MindBrokerOption,
    ScenarioOption,
    SetOption,
    StrictOption,
)
from vbattle.commands._signals import minds_at_play

if TYPE_CHECKING:
    from vbattle_evolution.evolve import Evolution

_MIND = "A name, file.py:Class, '{command: node mind.js}', or a faction of the scenario."
_PROGRESS_SECONDS = 1


def _option(metavar: str, text: str, *flags: str) -> Any:
    return typer.Option(*flags, metavar=metavar, help=text)


def command(
    mind: Annotated[str, typer.Argument(metavar="MIND", help=_MIND)],
    on: ScenarioOption = "duel",
    against: Annotated[
        list[str] | None,
        _option("MIND", "An opponent to train against. Repeatable. By default, the scenario's."),
    ] = None,
    judges: Annotated[
        list[str] | None,
        _option("MIND", "An opponent for the champion alone. Repeatable.", "--judge"),
    ] = None,
    faction: Annotated[
        str | None, _option("NAME", "The faction that it plays. By default, the first.")
    ] = None,
    slot: Annotated[str, _option("mind|commander", "Its place in that faction.")] = "mind",
    tune: Annotated[
        list[str] | None,
        _option("NAME=LOW..HIGH", "An option to tune. Repeatable. By default, all with bounds."),
    ] = None,
    method: Annotated[
        str | None, _option("ga|cma", "A genetic algorithm, which is the default, or CMA-ES.")
    ] = None,
    fitness: Annotated[
        str, _option("NAME", "wins, survival, reward or file.py:function.")
    ] = "wins",
    generations: Annotated[int, _option("N", "How many to breed.")] = 30,
    population: Annotated[int, _option("N", "Individuals in each generation.")] = 24,
    battles: Annotated[int, _option("N", "In each trial, against each opponent.")] = 40,
    judge_battles: Annotated[
        int, _option("N", "To judge the champion by, against each opponent.")
    ] = 1000,
    fast: Annotated[
        str | None, _option("FILE", "An inexact scenario to do most of the training on.")
    ] = None,
    fast_set: Annotated[
        list[str] | None, _option("KEY=VALUE", "Override a field of the fast scenario alone.")
    ] = None,
    true_every: Annotated[
        int, _option("N", "With a fast scenario, try every Nth generation on the true one too.")
    ] = 10,
    seed: Annotated[int | None, _option("N", "Of the breeding and all the dice.")] = None,
    settings: SetOption = None,
    output: Annotated[
        str, _option("DIR", "For the champion, checkpoint and plot.", "--output", "-o")
    ] = "evolved",
    resume: Annotated[bool, typer.Option("--resume", help="Go on from the checkpoint.")] = False,
    jobs: JobsOption = 1,
    cluster: ClusterOption = None,
    broker: MindBrokerOption = None,
    strict: StrictOption = False,
    encoding: EncodingOption = None,
    as_json: AsJson = False,
) -> None:
    """Breed a mind against a pool of opponents, and judge the champion on others."""
    import json
    from dataclasses import asdict, replace

    from vbattle_evolution.evolve import evolve
    from vbattle_runner.tournament.passwords import without_secrets
    from vbattle_schemas.reading import printable

    with minds_at_play(as_json, "interrupted. To go on, run it again with --resume") as printing:
        found = evolve(
            mind,
            on,
            against=against or [],
            judges=judges or [],
            faction=faction,
            slot=slot,
            tune=tune or [],
            method=method,
            fitness=fitness,
            generations=generations,
            population=population,
            battles=battles,
            judge_battles=judge_battles,
            fast=fast,
            fast_set=fast_set or [],
            true_every=true_every,
            seed=seed,
            set=settings or [],
            output=output,
            resume=resume,
            broker=broker,
            jobs=jobs,
            cluster=cluster,
            strict=strict,
            progress=_progress(generations),
        )
    champion, options = without_secrets([found.mind, found.options], in_mind=True)
    found = replace(found, mind=champion, options=options)
    with printing():
        print(json.dumps(asdict(found)) if as_json else "\n".join(map(printable, _account(found))))


def _progress(generations: int) -> Callable[[list[dict[str, Any]]], None]:
    from time import monotonic

    shown = float("-inf")

    def show(history: list[dict[str, Any]]) -> None:
        nonlocal shown
        if monotonic() - shown >= _PROGRESS_SECONDS or len(history) == generations:
            shown = monotonic()
            fitness = "best {best:.4g}, mean {mean:.4g}".format(**history[-1])
            print(f"generation {len(history):,} of {generations:,}: {fitness}", file=sys.stderr)

    return show


def _account(found: "Evolution") -> Iterator[str]:
    import json

    from vbattle_analysis.captions import plural

    fast = f", and {found.fast_trials:,} on the fast scenario" if found.fast_trials else ""
    yield (
        f"{plural(len(found.history), 'generation')} on {found.scenario}, seed {found.seed}: "
        f"{found.trials:,} trials{fast}."
    )
    if found.ranges:
        yield ""
    width = max(map(len, found.ranges), default=0)
    for name, extent in found.ranges.items():
        value: Any = found.options
        for key in name.split("."):
            value = value[key]
        yield f"  {name:<{width}}  {value!s:<9} of {extent}"
    if found.judged:
        yield ""
        yield from _table(found)
    if faults := sum(fault["count"] for fault in found.faults):
        yield ""
        yield f"Minds made {faults:,} faults. --strict stops at the first."
    yield ""
    yield f"In a tournament file, the champion is: {json.dumps(found.mind, ensure_ascii=False)}"


def _table(found: "Evolution") -> Iterator[str]:
    def cell(standing: dict[str, Any]) -> str:
        worth = "" if found.fitness == "wins" else ", fitness {fitness:.4g}"
        return ("{win_rate:6.1%} ({low:.1%} to {high:.1%})" + worth).format(**standing)

    rows = [["Opponent", "In training", "The champion wins", "Its start wins"]]
    for each in found.judged:
        trained = "yes" if each["trained"] else "no"
        rows.append([each["opponent"], trained, cell(each["champion"]), cell(each["start"])])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "   ".join(map(str.ljust, row, widths)).rstrip()
    yield "  All on fresh dice, with 95% intervals."
