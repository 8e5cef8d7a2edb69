"""The helpers that declare a command's parameters, and the parameters that commands share."""

import math
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from vbattle_schemas.errors import InputError

Decorator = Callable[[Callable[..., None]], Callable[..., None]]

PATH = click.Path(path_type=Path)
_NUMBER = r"([0-9][0-9,_]{0,20})"


class NumberRange(click.FloatRange):
    """A range that also refuses `nan`, which is neither above nor below any bound."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if math.isnan(number):
            self.fail(f"{value} is not a number.", param, ctx)
        return number


def argument(name: str, usage: str, text: str, **settings: Any) -> Decorator:
    """Declare an argument. Its `usage` is like FILE, [FILE] if optional, or FILE... for several."""
    settings |= {"required": not usage.startswith("["), "nargs": -1 if usage.endswith("...") else 1}
    return click.argument(name, metavar=usage, help=text, **settings)


def option(usage: str, text: str, *name: str, **settings: Any) -> Decorator:
    """Declare an option with a value, as in "--output -o FILE". `name` renames its parameter."""
    *flags, metavar = usage.split()
    return click.option(
        *flags, *name, metavar=metavar, help=text, show_default=True, show_envvar=True, **settings
    )


def flag(usage: str, text: str, *name: str) -> Decorator:
    """Declare an option with no value. `name` renames its parameter."""
    return click.option(usage, *name, is_flag=True, help=text)


def broker_option(text: str, required: bool = False) -> Decorator:
    return option("--broker URL", text, envvar="VBATTLE_BROKER", required=required)


def set_option(text: str) -> Decorator:
    return option("--set KEY=VALUE", text, "overrides", multiple=True)


def _use_encoding(context: click.Context, parameter: click.Parameter, name: str | None) -> None:
    if name:
        from vbattle_schemas.reading.text_file import ENCODING

        os.environ[ENCODING] = name


encoding = option(
    "--encoding NAME",
    "The encoding of files that are not Unicode, such as cp1250. By default, detected.",
    envvar="VBATTLE_ENCODING",
    callback=_use_encoding,
    expose_value=False,
)
as_json = flag("--json", "Print one JSON object.", "as_json")
contest_folder = argument("folder", "DIR", "The contest's folder.", type=PATH)

scenario = option("--on FILE", "The scenario: a tournament file or bundled name.", default="duel")
scenario_set = set_option("Override a field of the scenario.")
tournament_set = set_option("Override a tournament's field, by dotted key.")
seed = option("--seed N", "The seed of all randomness.", type=int)
jobs = option(
    "--jobs N", "The number of worker processes.", type=click.IntRange(1, 1024), default=1
)
cluster = option("--cluster ADDRESS", "Play on the workers of this Dask scheduler.")
mind_broker = broker_option("The broker for remote minds.")
strict = flag("--strict", "Stop at a mind's first fault.")

database = option(
    "--db FILE|URL",
    "A SQLite file, or a postgresql:// or mysql:// URL.",
    default="vbattle.db",
    envvar="VBATTLE_DB",
)
start = option("--from N", "Start at this battle of each series.", "start", type=click.IntRange(0))
stop = option("--to N", "Stop before this battle.", "stop", type=click.IntRange(1))
series = option("--series N", "Read only this series, numbered from 0.", type=click.IntRange(0))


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
