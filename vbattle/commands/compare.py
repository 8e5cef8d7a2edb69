"""The command `vbattle compare`, which finds the stronger of two minds by a sequential test."""

import sys
from collections.abc import Iterator, Sequence
from typing import Any

import click

import vbattle
from vbattle.commands import _options as shared
from vbattle.commands._options import argument, flag, option
from vbattle.commands._output import print_json, print_lines
from vbattle.commands._signals import running_minds

_MIND = "A name, file.py:Class, '{use: wolf, epsilon: 0.2}', or a faction of the scenario."


@click.command()
@argument("a", "A", _MIND)
@argument("b", "B", "The mind to compare A with.")
@shared.scenario
@flag("--armies", "A and B are factions, and keep their own armies.")
@option("--alpha P", "The risk of naming a winner wrongly.", type=float, default=0.05)
@option("--beta P", "The risk of calling the minds even wrongly.", type=float, default=0.05)
@option("--margin ELO", "A gap smaller than this counts as even.", type=float, default=20)
@option("--min-battles N", "The fewest battles, for a narrower interval.", type=int, default=0)
@option("--max-battles N", "The most battles. By default 100,000, or 200 series if more.", type=int)
@option("--learn N", "Battles in each series. By default, the scenario's.", type=int)
@option("--warmup N", "Do not score a learner's first N of each series.", type=int, default=0)
@shared.seed
@shared.scenario_set
@shared.jobs
@shared.mind_broker
@shared.strict
@shared.encoding
@shared.as_json
def command(overrides: Sequence[str], as_json: bool, **options: Any) -> None:
    """Play two minds in side-swapped pairs until one proves stronger, or they prove even."""
    from vbattle_analysis.terminal import print_faults
    from vbattle_schemas.records.faults import Fault

    with running_minds(as_json, "interrupted before a verdict") as printing:
        comparison = vbattle.compare(**options, set=overrides, progress=_show_progress)
    with printing():
        if as_json:
            print_json(comparison)
            return
        print_lines(_summary_lines(comparison))
        print_faults([Fault(**fault) for fault in comparison.faults])


def _summary_lines(comparison: "vbattle.Comparison") -> Iterator[str]:
    a, b = ("A", "B") if comparison.a == comparison.b else (comparison.a, comparison.b)
    yield {
        "A": f"{a} is stronger than {b}.",
        "B": f"{b} is stronger than {a}.",
        "even": f"{a} and {b} are even, to within {comparison.margin:g} Elo.",
        "undecided": "Undecided: raise --max-battles or --margin.",
    }[comparison.verdict]
    size = "side-swapped pairs"
    if comparison.unit == "series":
        size = f"series of {comparison.learn:,}"
        size += f", the first {comparison.warmup:,} of each not scored" if comparison.warmup else ""
    rows = {
        "A": comparison.a,
        "B": comparison.b,
        "Scenario": f"{comparison.scenario}, seed {comparison.seed}",
        "Battles": f"{comparison.battles:,}, in {comparison.observations:,} {size}",
        "A's score": f"{comparison.score:.1%}: won {comparison.wins:,}, "
        f"lost {comparison.losses:,}, drew {comparison.draws:,}",
        "A minus B": _elo_gap(comparison),
        "Risks": f"at most {100 * comparison.alpha:g}% of a false winner, "
        f"and {100 * comparison.beta:g}% of a false 'even'",
    }
    yield ""
    yield from (f"  {name:<11}{text}" for name, text in rows.items())
    if comparison.learners:
        who = (
            "A and B carry" if len(comparison.learners) > 1 else f"{comparison.learners[0]} carries"
        )
        yield ""
        yield f"{who} state between battles, so each series is one observation."
        yield "A mind that does not learn is judged much sooner if it declares `stateless`."


def _show_progress(so_far: "vbattle.Comparison") -> None:
    print(f"{so_far.battles:,} battles: A minus B is {_elo_gap(so_far)}", file=sys.stderr)


def _elo_gap(comparison: "vbattle.Comparison") -> str:
    def points(elo: float | None, infinite: str) -> str:
        return infinite if elo is None else f"{elo:+z.0f}"

    middle = points(comparison.elo, "+inf" if comparison.score > 0.5 else "-inf")
    ends = f"{points(comparison.low, '-inf')} to {points(comparison.high, '+inf')}"
    return f"{middle} Elo ({100 - 100 * comparison.alpha:g}% interval: {ends})"
