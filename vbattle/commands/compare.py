"""`vbattle compare`."""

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
    SetOption,
    StrictOption,
)
from vbattle.commands._signals import minds_at_play

if TYPE_CHECKING:
    from vbattle_runner.compare.compare import Comparison

_MIND = "A name, file.py:Class, '{use: wolf, epsilon: 0.2}', or a faction of the scenario."


def command(
    a: Annotated[str, typer.Argument(metavar="A", help=_MIND)],
    b: Annotated[str, typer.Argument(metavar="B", help="The mind to measure it against.")],
    on: ScenarioOption = "duel",
    alpha: Annotated[
        float, typer.Option(metavar="P", help="The risk of calling a winner wrongly.")
    ] = 0.05,
    beta: Annotated[
        float, typer.Option(metavar="P", help="The risk of calling them even wrongly.")
    ] = 0.05,
    margin: Annotated[
        float, typer.Option(metavar="ELO", help="A gap smaller than this counts as even.")
    ] = 20,
    min_battles: Annotated[
        int, typer.Option(metavar="N", help="Play at least this many, for a narrower interval.")
    ] = 0,
    max_battles: Annotated[
        int | None,
        typer.Option(metavar="N", help="Give up here. By default 100,000, or 200 series if more."),
    ] = None,
    learn: Annotated[
        int | None,
        typer.Option(metavar="N", help="Battles in each series. By default, the scenario's."),
    ] = None,
    warmup: Annotated[
        int, typer.Option(metavar="N", help="Do not score a learner's first N of each series.")
    ] = 0,
    seed: Annotated[int | None, typer.Option(metavar="N", help="Of all the dice.")] = None,
    settings: SetOption = None,
    jobs: JobsOption = 1,
    broker: MindBrokerOption = None,
    strict: StrictOption = False,
    encoding: EncodingOption = None,
    as_json: AsJson = False,
) -> None:
    """Play two minds in side-swapped pairs until one is shown stronger, or both even."""
    import json
    from dataclasses import asdict

    from rich.console import Console

    from vbattle_analysis.terminal import print_faults
    from vbattle_runner.compare.compare import compare
    from vbattle_schemas.reading import printable
    from vbattle_schemas.records.results import Fault

    with minds_at_play(as_json, "interrupted before a verdict") as printing:
        found = compare(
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
            print(json.dumps(asdict(found)))
            return
        print(*map(printable, _account(found)), sep="\n")
        print_faults([Fault(**fault) for fault in found.faults], Console())


def _account(found: "Comparison") -> Iterator[str]:
    a, b = ("A", "B") if found.a == found.b else (found.a, found.b)
    yield {
        "A": f"{a} is stronger than {b}.",
        "B": f"{b} is stronger than {a}.",
        "even": f"{a} and {b} are even, to within {found.margin:g} Elo.",
        "undecided": "Undecided: raise --max-battles or --margin.",
    }[found.verdict]
    size = "side-swapped pairs"
    if found.unit == "series":
        size = f"series of {found.learn:,}"
        size += f", the first {found.warmup:,} of each not scored" if found.warmup else ""
    rows = {
        "A": found.a,
        "B": found.b,
        "Scenario": f"{found.scenario}, seed {found.seed}",
        "Battles": f"{found.battles:,}, in {found.observations:,} {size}",
        "A's score": f"{found.score:.1%}: won {found.wins:,}, lost {found.losses:,}, "
        f"drew {found.draws:,}",
        "A minus B": _gap(found),
        "Risks": f"at most {100 * found.alpha:g}% of a false winner, "
        f"and {100 * found.beta:g}% of a false 'even'",
    }
    yield ""
    yield from (f"  {name:<11}{text}" for name, text in rows.items())
    if found.learners:
        who = "A and B carry" if len(found.learners) > 1 else f"{found.learners[0]} carries"
        yield ""
        yield f"{who} state between battles, so each series is one observation."
        yield "A mind that does not learn is judged much sooner if it declares `stateless`."


def _show_progress(so_far: "Comparison") -> None:
    print(f"{so_far.battles:,} battles: A minus B is {_gap(so_far)}", file=sys.stderr)


def _gap(found: "Comparison") -> str:
    def points(elo: float | None, infinite: str) -> str:
        return infinite if elo is None else f"{elo:+z.0f}"

    middle = points(found.elo, "+inf" if found.score > 0.5 else "-inf")
    ends = f"{points(found.low, '-inf')} to {points(found.high, '+inf')}"
    return f"{middle} Elo ({100 - 100 * found.alpha:g}% interval: {ends})"
