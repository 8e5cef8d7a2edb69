"""What the experiments share: how a claim is reported, and the interval of a mean."""

import json
from collections.abc import Iterable, Sequence
from statistics import fmean, stdev
from typing import NamedTuple

from vbattle_analysis.intervals import student_t


class Claim(NamedTuple):
    claim: str
    value: float
    holds: bool


def print_claims(claims: Iterable[Claim], as_json: bool) -> None:
    """One object at the end, or else a line for each as it comes."""
    if as_json:
        print(json.dumps({"claims": [each._asdict() for each in claims]}))
        return
    for claim, value, holds in claims:
        print(f"{'holds' if holds else 'FAILS'} {value:8.3f}  {claim}", flush=True)


def mean_and_reach(values: Sequence[float]) -> tuple[float, float]:
    """The mean, and how far its 95% interval reaches to each side."""
    return fmean(values), student_t(len(values) - 1) * stdev(values) / len(values) ** 0.5
