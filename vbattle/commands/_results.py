"""The options that say which stored results a command reads."""

import re
from typing import Annotated

import typer

from vbattle_schemas.errors import InputError

DatabaseOption = Annotated[
    str,
    typer.Option(
        "--db",
        envvar="VBATTLE_DB",
        metavar="FILE|URL",
        help="A SQLite file, or a postgresql:// or mysql:// URL.",
    ),
]
FromOption = Annotated[
    int | None,
    typer.Option("--from", min=0, metavar="N", help="Start at this battle of each series."),
]
ToOption = Annotated[
    int | None, typer.Option("--to", min=1, metavar="N", help="Stop before this battle.")
]
SeriesOption = Annotated[
    int | None,
    typer.Option("--series", min=0, metavar="N", help="Read only this series, numbered from 0."),
]

_NUMBER = r"([0-9][0-9,_]{0,20})"


def battle_range(start: int | None, stop: int | None) -> tuple[int, int | None]:
    """Return the range of --from and --to, or raise InputError if it is empty."""
    if stop is not None and stop <= (start or 0):
        raise InputError(f"there are no battles from {start or 0} to before {stop}")
    return start or 0, stop


def battle_key(text: str, default_series: int) -> tuple[int, int]:
    """Parse the [SERIES:]NUMBER of --battle, or raise InputError."""
    match = re.fullmatch(f"(?:{_NUMBER}:)?{_NUMBER}", text)
    if not match:
        raise InputError(f"--battle {text!r} is neither a number nor SERIES:NUMBER, such as 2:15")
    series, number = map(_number, match.groups())
    return default_series if series is None else series, number or 0


def _number(digits: str | None) -> int | None:
    return int(re.sub("[,_]", "", digits)) if digits else None
