"""The command `vbattle compare`, which finds the stronger of two minds by a sequential test."""

import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from vbattle.commands._options import (
    AsJson,
    EncodingOption,
    JobsOption,
    MindBrokerOption,
    ScenarioOption,
    SeedOption,
    SetOption,
    StrictOption,
)
from vbattle.commands._signals import running_minds

if TYPE_CHECKING:
    from vbattle_runner.compare.compare import Comparison

_MIND = "A name, file.py:Class, '{use: wolf, epsilon: 0.2}', or a faction of the scenario."


def command(
    a: Annotated[str, typer.Argument(metavar="A", help=_MIND)],
    b: Annotated[str, typer.Argument(metavar="B", help="The mind to compare A with.")],
    on: ScenarioOption = "duel",
    alpha: Annotated[
        float, typer.Option(metavar="P", help="The risk of naming a winner wrongly.")
    ] = 0.05,
    beta: Annotated[
        float, typer.Option(metavar="P", help="The risk of calling the minds even wrongly.")
    ] = 0.05,
    margin: Annotated[
        float, typer.Option(metavar="ELO", help="A gap smaller than this counts as even.")
    ] = 20,
    min_battles: Annotated[
        int, typer.Option(metavar="N", help="The fewest battles, for a narrower interval.")
    ] = 0,
    max_battles: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="The most battles. By default 100,000, or 200 series if more."
        ),
    ] = None,
    learn: Annotated[
        int | None,
        typer.Option(metavar="N", help="Battles in each series. By default, the scenario's."),
    ] = None,
    warmup: Annotated[
        int, typer.Option(metavar="N", help="Do not score a learner's first N of each series.")
    ] = 0,
    seed: SeedOption = None,
    settings: SetOption = None,
    jobs: JobsOption = 1,
    broker: MindBrokerOption = None,
    strict: StrictOption = False,
    encoding: EncodingOption = None,
    as_json: AsJson = False,
) -> None:
    """Play two minds in side-swapped pairs until one proves stronger, or they prove even."""
    import json
    from dataclasses import asdict

    from rich.console import Console

    from vbattle_analysis.terminal import print_faults
    from vbattle_runner.compare.compare import compare
    from vbattle_schemas.reading import printable
    from vbattle_schemas.records.results import Fault

    with running_minds(as_json, "interrupted before a verdict") as printing:
        comparison = compare(
            a,
            b,
            on,
            alpha=alpha,
            beta=beta,
            margin=margin,
            min_battles=min_battles,
            max_battles=max_battles,
            learn=learn,
            warmup=warmup,
            seed=seed,
            set=settings or [],
            broker=broker,
            jobs=jobs,
            strict=strict,
            progress=_show_progress,
        )
    with printing():
        if as_json:
            print(json.dumps(asdict(comparison)))
            return
        print(*map(printable, _summary_lines(comparison)), sep="\n")
        print_faults([Fault(**fault) for fault in comparison.faults], Console())


def _summary_lines(comparison: "Comparison") -> Iterator[str]:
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


def _show_progress(so_far: "Comparison") -> None:
    print(f"{so_far.battles:,} battles: A minus B is {_elo_gap(so_far)}", file=sys.stderr)


def _elo_gap(comparison: "Comparison") -> str:
    def points(elo: float | None, infinite: str) -> str:
        return infinite if elo is None else f"{elo:+z.0f}"

    middle = points(comparison.elo, "+inf" if comparison.score > 0.5 else "-inf")
    ends = f"{points(comparison.low, '-inf')} to {points(comparison.high, '+inf')}"
    return f"{middle} Elo ({100 - 100 * comparison.alpha:g}% interval: {ends})"
