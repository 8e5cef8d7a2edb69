"""The command line, the tables and the claims that all the experiments share.

An experiment has one or more parts. A part is a generator of findings: a `Heading` that starts a
table, a tuple for each row of that table, and a `Claim` for each statement that the part tests.
"""

import argparse
import json
import math
from collections.abc import Callable, Iterator, Sequence
from statistics import fmean, stdev
from typing import Any, NamedTuple, Self

from vbattle_analysis.intervals import student_t

MAPS_PER_SEED = 10_000


class Claim(NamedTuple):
    """A statement, the value that was measured to test it, and whether it holds."""

    claim: str
    value: float
    holds: bool


class Heading(list[str]):
    """The titles of a table's columns. Each row has a name, and then a `Measure` or "" for each."""


class Measure(str):
    """The text of a table's cell, which carries the value and any 95% interval behind it."""

    value: float
    low: float
    high: float

    def __new__(
        cls, text: str, value: float, low: float = math.nan, high: float = math.nan
    ) -> Self:
        self = super().__new__(cls, text)
        self.value, self.low, self.high = value, low, high
        return self

    def as_json(self) -> dict[str, float]:
        numbers = {"value": self.value, "low": self.low, "high": self.high}
        return {key: number for key, number in numbers.items() if math.isfinite(number)}


Findings = Iterator[Heading | tuple[str, ...] | Claim]
Part = Callable[[Any], Findings]


def plain(value: float, spec: str = ".1%") -> Measure:
    """A value with no interval, written by a format specification."""
    return Measure(f"{value:{spec}}", value)


def ranged(value: float, low: float, high: float, spec: str = ".1%") -> Measure:
    """A value with the ends of its interval, such as "91% (81% to 100%)"."""
    return Measure(f"{value:{spec}} ({low:{spec}} to {high:{spec}})", value, low, high)


def mean_of(values: Sequence[float], spec: str = ".0%") -> Measure:
    """A mean with its t-interval, such as "70% ± 12". That of a single value is infinite."""
    count, mean = len(values), fmean(values)
    margin = student_t(count - 1) * stdev(values) / count**0.5 if count > 1 else math.inf
    text = f"{mean:{spec}} ± {margin:{spec.lstrip('+')}}".removesuffix("%")
    return Measure(text, mean, mean - margin, mean + margin)


def differences(ours: Sequence[float], theirs: Sequence[float]) -> list[float]:
    return [one - other for one, other in zip(ours, theirs, strict=True)]


def map_seed(published: int, seed: int) -> int:
    """The seed of a generated map: `published` under `--seed 1`, and another under any other."""
    return (published + MAPS_PER_SEED * (seed - 1)) % 2**32


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


class Parser(argparse.ArgumentParser):
    """An experiment's command line, with `--seed`, `--quick`, `--json` and perhaps `--only`."""

    def __init__(self, description: str | None, parts: Part | dict[str, Part], seed: int = 1):
        super().__init__(description=description)
        self._parts = parts if isinstance(parts, dict) else {"": parts}
        self._quick_sizes: dict[str, int] = {}
        self.add_argument("--seed", type=int, default=seed, help=f"by default {seed}, as published")
        self.add_argument("--quick", action="store_true", help="tiny sizes, to see that it runs")
        self.add_argument("--json", action="store_true", help="print one object of claims and rows")
        if len(self._parts) > 1:
            self.add_argument("--only", choices=self._parts, help="run one part")

    def add_size(self, name: str, default: int, quick: int, help: str) -> None:
        """Add the option `--name` for a sample size, whose default under `--quick` is `quick`."""
        self.add_argument(f"--{name}", type=positive, default=default, help=f"{help} ({default:,})")
        self._quick_sizes[name] = quick

    def add_seeds(self, default: int) -> None:
        """Add `--seeds`, for an experiment that is repeated on each of `seeds_of(options)`."""
        self.add_size("seeds", default, quick=2, help="how many seeds, counting up from --seed")

    def parse(self, argv: Sequence[str] | None) -> argparse.Namespace:
        """The options, with the parts to run as `parts`. Exits with status 2 on a bad option."""
        if self.parse_args(argv).quick:
            self.set_defaults(**self._quick_sizes)
        options = self.parse_args(argv)
        if options.seed < 0:
            self.error("argument --seed: must be at least 0")
        only = getattr(options, "only", None)
        options.parts = [self._parts[only]] if only else list(self._parts.values())
        return options


def seeds_of(options: argparse.Namespace) -> range:
    return range(options.seed, options.seed + options.seeds)


def report(options: argparse.Namespace, study: object = None) -> None:
    """Call each part with `study`, or else with the options, and print what it finds.

    Rows are printed in Markdown as they come, and claims at the end. `--json` prints one object.
    """
    say: Any = (lambda *_, **__: None) if options.json else print
    heading, rows, claims = Heading(), [], []
    for finding in (each for part in options.parts for each in part(study or options)):
        if isinstance(finding, Claim):
            claims.append(finding)
        elif not isinstance(finding, Heading):
            cells = zip(heading[1:], finding[1:], strict=True)
            measures = {title: cell.as_json() for title, cell in cells if isinstance(cell, Measure)}
            rows.append({"name": finding[0], "measures": measures})
            say(f"| {' | '.join(finding)} |", flush=True)
        elif finding != heading:
            heading = finding
            say(f"\n| {' | '.join(heading)} |\n{'|---' * len(heading)}|")
    say()
    for claim, value, holds in claims:
        say(f"{'holds' if holds else 'FAILS'} {value:8.3f}  {claim}")
    if options.json:
        print(json.dumps({"claims": [claim._asdict() for claim in claims], "rows": rows}))
