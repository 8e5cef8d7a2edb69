"""The arguments and options that several commands share."""

import os
from pathlib import Path
from typing import Annotated

import typer


def _use_encoding(name: str | None) -> None:
    if name:
        from vbattle_schemas.reading.text_file import ENCODING

        os.environ[ENCODING] = name


EncodingOption = Annotated[
    str | None,
    typer.Option(
        "--encoding",
        callback=_use_encoding,
        metavar="NAME",
        help="The encoding of files that are not Unicode, such as cp1250. By default, detected.",
    ),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
ContestFolder = Annotated[Path, typer.Argument(metavar="DIR", help="The contest's folder.")]

ScenarioOption = Annotated[
    str,
    typer.Option("--on", metavar="FILE", help="The scenario: a tournament file or bundled name."),
]
SetOption = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Override a field of the scenario."),
]
TournamentSetOption = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="KEY=VALUE", help="Override a tournament's field, by dotted key."
    ),
]
SeedOption = Annotated[
    int | None, typer.Option("--seed", metavar="N", help="The seed of all randomness.")
]
JobsOption = Annotated[
    int,
    typer.Option("--jobs", min=1, max=1024, metavar="N", help="The number of worker processes."),
]
ClusterOption = Annotated[
    str | None,
    typer.Option(
        "--cluster", metavar="ADDRESS", help="Play on the workers of this Dask scheduler."
    ),
]
MindBrokerOption = Annotated[
    str | None,
    typer.Option(
        "--broker", envvar="VBATTLE_BROKER", metavar="URL", help="The broker for remote minds."
    ),
]
StrictOption = Annotated[bool, typer.Option("--strict", help="Stop at a mind's first fault.")]
