"""The command `vbattle evolve`, which optimises a mind by evolution."""

import json
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from time import monotonic
from typing import Any

import click

import vbattle
from vbattle.commands import _options as shared
from vbattle.commands._options import argument, flag, option
from vbattle.commands._output import print_json, print_lines
from vbattle.commands._signals import running_minds

_MIND = "A name, file.py:Class, '{command: node mind.js}', or a faction of the scenario."
_PROGRESS_SECONDS = 1


@click.command()
@argument("mind", "MIND", _MIND)
@shared.scenario
@option(
    "--against MIND",
    "An opponent to train against. Repeatable. By default, the scenario's.",
    multiple=True,
)
@option("--judge MIND", "An opponent for judging only. Repeatable.", "judges", multiple=True)
@option("--faction NAME", "The evolved mind's faction. By default, the first.")
@option("--slot mind|commander", "Its role in that faction.", default="mind")
@option(
    "--tune NAME=LOW..HIGH",
    "An option to tune. Repeatable. By default, all with bounds.",
    multiple=True,
)
@option("--method ga|cma", "The optimiser: a genetic algorithm (the default), or CMA-ES.")
@option(
    "--fitness NAME",
    "What to maximise: wins, survival, reward or file.py:function.",
    default="wins",
)
@option("--generations N", "The number of generations.", type=int, default=30)
@option("--population N", "Individuals in each generation.", type=int, default=24)
@option("--battles N", "Battles in a trial, against each opponent.", type=int, default=40)
@option(
    "--judge-battles N",
    "Battles to judge the champion by, against each opponent.",
    type=int,
    default=1000,
)
@option("--fast FILE", "A fast, approximate scenario for most of the trials.")
@option("--fast-set KEY=VALUE", "Override a field of the fast scenario alone.", multiple=True)
@option(
    "--true-every N",
    "With a fast scenario, give every Nth generation true trials too.",
    type=int,
    default=10,
)
@shared.seed
@shared.scenario_set
@option("--output -o DIR", "The folder for the champion and checkpoint.", default="evolved")
@flag("--resume", "Resume from the checkpoint.")
@shared.jobs
@shared.cluster
@shared.mind_broker
@shared.strict
@shared.encoding
@shared.as_json
def command(overrides: Sequence[str], as_json: bool, **options: Any) -> None:
    """Optimise a mind against a pool of opponents, and judge the champion on held-out seeds."""
    from vbattle_runner.tournament.passwords import without_secrets

    with running_minds(as_json, "interrupted. To continue, run it again with --resume") as printing:
        evolution = vbattle.evolve(
            **options,
            set=overrides,
            progress=_progress_callback(options["generations"]),
        )
    champion, its_options = without_secrets([evolution.mind, evolution.options], in_mind=True)
    evolution = replace(evolution, mind=champion, options=its_options)
    with printing():
        if as_json:
            print_json(evolution)
        else:
            print_lines(_summary_lines(evolution))


def _progress_callback(generations: int) -> Callable[[list[dict[str, Any]]], None]:
    shown_at = float("-inf")

    def show(history: list[dict[str, Any]]) -> None:
        nonlocal shown_at
        if monotonic() - shown_at >= _PROGRESS_SECONDS or len(history) == generations:
            shown_at = monotonic()
            fitness = "best {best:.4g}, mean {mean:.4g}".format(**history[-1])
            print(f"generation {len(history):,} of {generations:,}: {fitness}", file=sys.stderr)

    return show


def _summary_lines(evolution: "vbattle.Evolution") -> Iterator[str]:
    from vbattle_analysis.captions import plural

    fast = f", and {evolution.fast_trials:,} on the fast scenario" if evolution.fast_trials else ""
    yield (
        f"{plural(len(evolution.history), 'generation')} on {evolution.scenario}, "
        f"seed {evolution.seed}: {evolution.trials:,} trials{fast}."
    )
    if evolution.ranges:
        yield ""
    width = max(map(len, evolution.ranges), default=0)
    for name, value_range in evolution.ranges.items():
        value: Any = evolution.options
        for key in name.split("."):
            value = value[key]
        yield f"  {name:<{width}}  {value!s:<9} of {value_range}"
    if evolution.judged:
        yield ""
        yield from _judging_table(evolution)
    if faults := sum(fault["count"] for fault in evolution.faults):
        yield ""
        yield f"Minds made {faults:,} faults. --strict stops at the first."
    yield ""
    yield f"In a tournament file, the champion is: {json.dumps(evolution.mind, ensure_ascii=False)}"


def _judging_table(evolution: "vbattle.Evolution") -> Iterator[str]:
    def cell(summary: dict[str, Any]) -> str:
        fitness = "" if evolution.fitness == "wins" else ", fitness {fitness:.4g}"
        return ("{win_rate:6.1%} ({low:.1%} to {high:.1%})" + fitness).format(**summary)

    rows = [["Opponent", "In training", "The champion wins", "Its start wins"]]
    for each in evolution.judged:
        trained = "yes" if each["trained"] else "no"
        rows.append([each["opponent"], trained, cell(each["champion"]), cell(each["start"])])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "   ".join(map(str.ljust, row, widths)).rstrip()
    yield "  All on held-out seeds, with 95% intervals."
