"""The command `vbattle init`, which scaffolds a new project from a starter."""

import shlex
import subprocess
import sys
from pathlib import Path

import click

from vbattle.commands import _options as shared
from vbattle.commands._options import PATH, argument, option
from vbattle.commands._output import print_json, print_lines


@click.command()
@argument("folder", "DIR", "The project's folder, made if it is missing.", type=PATH)
@option(
    "--language -l NAME", "The mind's language: python, javascript, java or go.", default="python"
)
@shared.as_json
def command(folder: Path, language: str, as_json: bool) -> None:
    """Start a project: a mind, a warrior, and a tournament against the built-in fencer."""
    from vbattle_runner.scaffold import MIND_FILES, language_named, write_project

    language = language_named(language)
    files = write_project(folder, language)
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    play = join(["vbattle", "run", str(folder / "tournament.yaml")])
    if as_json:
        print_json({"folder": str(folder), "language": language, "files": files, "next": play})
        return
    lines = [
        f"Your mind is {folder / MIND_FILES[language]}, and {folder / 'README.md'} says more.",
        "Play it against the fencer with:",
        "",
        f"  {play}",
    ]
    print_lines(lines)
