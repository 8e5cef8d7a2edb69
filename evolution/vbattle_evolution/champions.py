"""A champion as its file holds it, and as a tournament names it."""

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
    options, genome = _fit_to_file(champion.options), json.loads(champion.genome)
    return Champion(format="vbattle-champion", version=1, mind=name, options=options, genome=genome)


def as_mind(start: MindSpec, champion: Individual, file: Path | None) -> dict[str, Any] | None:
    """None if it has a genome, which only a file can carry."""
    own = start.model_dump(mode="json", exclude_defaults=True, exclude={"save", *start.options})
    if file is None:
        return own | champion.options if champion.genome == "null" else None
    if start.use and not file.is_absolute():  # Both paths then start from the current folder.
        own["use"] = start.use.removeprefix(f"{Path.cwd()}{os.sep}")
    filed = _fit_to_file(champion.options)
    left_out = {key: value for key, value in champion.options.items() if key not in filed}
    return own | left_out | {"load": str(file)}


def _fit_to_file(options: Options) -> Options:
    """Those that name code or look like secrets stay in the tournament."""
    shown = without_secrets(options, in_mind=True)
    return {
        key: value
        for key, value in options.items()
        if shown[key] == value and key not in CODE_OPTIONS
    }
