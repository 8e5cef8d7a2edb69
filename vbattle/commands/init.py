"""The command `vbattle init`, which scaffolds a new project from a starter."""

import json
import shlex
import subprocess
import sys
from pathlib import Path
from typing import Annotated

import typer

from vbattle.commands._options import AsJson


def command(
    folder: Annotated[
        Path, typer.Argument(metavar="DIR", help="The project's folder, made if it is missing.")
    ],
    language: Annotated[
        str,
        typer.Option(
            "--language",
            "-l",
            metavar="NAME",
            help="The mind's language: python, javascript, java or go.",
        ),
    ] = "python",
    as_json: AsJson = False,
) -> None:
    """Start a project: a mind, a warrior, and a tournament against the built-in fencer."""
    from vbattle_runner.scaffold import MIND_FILES, language_named, write_project
    from vbattle_schemas.reading import printable

    language = language_named(language)
    files = write_project(folder, language)
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    play = join(["vbattle", "run", str(folder / "tournament.yaml")])
    if as_json:
        print(
            json.dumps({"folder": str(folder), "language": language, "files": files, "next": play})
        )
        return
    lines = [
        f"Your mind is {folder / MIND_FILES[language]}, and {folder / 'README.md'} says more.",
        "Play it against the fencer with:",
        "",
        f"  {play}",
    ]
    print("\n".join(map(printable, lines)))
