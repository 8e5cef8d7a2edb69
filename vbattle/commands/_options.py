"""The helpers that declare a command's parameters, and the parameters that commands share."""

import os
import re
from pathlib import Path
from typing import Annotated, Any

import typer

from vbattle_schemas.errors import InputError

_NUMBER = r"([0-9][0-9,_]{0,20})"


def argument(metavar: str | None, text: str) -> Any:
    """Declare an argument, which the help shows as `metavar` and explains by `text`."""
    return typer.Argument(metavar=metavar, help=text)


def option(metavar: str | None, text: str, *names: str, **settings: Any) -> Any:
    """Declare an option with a value. Without `names`, it is named after its parameter."""
    return typer.Option(*names, metavar=metavar, help=text, **settings)


def flag(name: str, text: str) -> Any:
    """Declare an option with no value, and no `--no-` form."""
    return typer.Option(name, help=text)


def broker_option(text: str) -> Any:
    return option("URL", text, envvar="VBATTLE_BROKER")


def set_option(text: str) -> Any:
    return option("KEY=VALUE", text, "--set")


def _use_encoding(name: str | None) -> None:
    if name:
        from vbattle_schemas.reading.text_file import ENCODING

        os.environ[ENCODING] = name


Encoding = Annotated[
    str | None,
    option(
        "NAME",
        "The encoding of files that are not Unicode, such as cp1250. By default, detected.",
        envvar="VBATTLE_ENCODING",
        callback=_use_encoding,
    ),
]
AsJson = Annotated[bool, flag("--json", "Print one JSON object.")]
ContestFolder = Annotated[Path, argument("DIR", "The contest's folder.")]

Scenario = Annotated[str, option("FILE", "The scenario: a tournament file or bundled name.")]
ScenarioSet = Annotated[list[str] | None, set_option("Override a field of the scenario.")]
TournamentSet = Annotated[
    list[str] | None, set_option("Override a tournament's field, by dotted key.")
]
Seed = Annotated[int | None, option("N", "The seed of all randomness.")]
Jobs = Annotated[int, option("N", "The number of worker processes.", min=1, max=1024)]
Cluster = Annotated[str | None, option("ADDRESS", "Play on the workers of this Dask scheduler.")]
MindBroker = Annotated[str | None, broker_option("The broker for remote minds.")]
Strict = Annotated[bool, flag("--strict", "Stop at a mind's first fault.")]

Database = Annotated[
    str,
    option("FILE|URL", "A SQLite file, or a postgresql:// or mysql:// URL.", envvar="VBATTLE_DB"),
]
From = Annotated[int | None, option("N", "Start at this battle of each series.", "--from", min=0)]
To = Annotated[int | None, option("N", "Stop before this battle.", "--to", min=1)]
Series = Annotated[int | None, option("N", "Read only this series, numbered from 0.", min=0)]


def keywords(context: typer.Context) -> dict[str, Any]:
    """Return a command's parameters, as keywords for the public function of the same name.

    Those that are unset are left to the function's defaults.
    """
    given = {name: value for name, value in context.params.items() if value is not None}
    return {name: value for name, value in given.items() if name not in ("encoding", "as_json")}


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
    series, number = (re.sub("[,_]", "", digits) for digits in match.groups(""))
    return int(series or default_series), int(number)
