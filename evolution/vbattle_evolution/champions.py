"""The two forms of a champion: its file, and the `mind:` entry that plays it in a tournament."""

import json
import os
from pathlib import Path
from typing import Any

from vbattle_evolution.evaluation import Individual
from vbattle_evolution.optimizers.parameters import Options
from vbattle_runner.minds.factory import CODE_OPTIONS
from vbattle_runner.tournament.passwords import without_secrets
from vbattle_schemas.files.army import MindSpec
from vbattle_schemas.files.evolution import Champion


def as_file(name: str, champion: Individual) -> Champion:
    """Return the contents of champion.json. `name` describes the mind to people."""
    options, genome = _storable(champion.options), json.loads(champion.genome)
    return Champion(format="vbattle-champion", version=1, mind=name, options=options, genome=genome)


def as_mind(initial: MindSpec, champion: Individual, file: Path | None) -> dict[str, Any] | None:
    """Return the `mind:` entry that plays the champion, by loading `file` if there is one.

    Returns None if the champion has a genome but no file, since only a file can carry a genome.
    """
    mind = initial.model_dump(
        mode="json", exclude_defaults=True, exclude={"save", *initial.options}
    )
    if file is None:
        return mind | champion.options if champion.genome == "null" else None
    if initial.use and not file.is_absolute():  # Both paths then start from the current folder.
        mind["use"] = initial.use.removeprefix(f"{Path.cwd()}{os.sep}")
    stored = _storable(champion.options)
    left_out = {key: value for key, value in champion.options.items() if key not in stored}
    return mind | left_out | {"load": str(file)}


def _storable(options: Options) -> Options:
    """Leave out the options that name code or look like secrets. They stay in the tournament."""
    shown = without_secrets(options, in_mind=True)
    return {
        key: value
        for key, value in options.items()
        if shown[key] == value and key not in CODE_OPTIONS
    }
