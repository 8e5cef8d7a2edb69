"""`--resume`: finding the stored run that a tournament continues."""

import json
import logging
import reprlib
from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError

from vbattle_schemas.errors import InputError
from vbattle_schemas.files.tournament import Tournament
from vbattle_schemas.interfaces import MemoryStore
from vbattle_schemas.reading import printable
from vbattle_schemas.records.results import Progress, Run

log = logging.getLogger(__name__)


def find_resumable_run(database: MemoryStore, fresh: Run, has_seed: bool) -> Run:
    """The latest unfinished run of the same tournament as `fresh`, set up for a new sitting.

    The seeds are compared only if `has_seed`. Raises InputError, with what has changed, if there is
    no such run.
    """
    runs = [run for run in database.unfinished(fresh.name) if run.contest is None]
    if not runs:
        raise InputError(
            f"there is nothing to resume: this database has no unfinished run of "
            f"'{printable(fresh.name)}'. Check --db, or leave out --resume to start one."
        )
    run = next((run for run in runs if not _changes(run, fresh, has_seed)), None)
    if run is None:
        changes = "; ".join(_changes(runs[0], fresh, has_seed)[:3])
        raise InputError(
            f"run {runs[0].key} cannot be resumed, as the tournament has changed: "
            f"{printable(changes)}. Give the file and flags that it began with, or leave out "
            "--resume to start again."
        )
    for name in sorted(run.files.keys() & fresh.files.keys()):
        if run.files[name] != fresh.files[name]:
            log.warning("warning: %s has changed since run %s began", printable(name), run.key)
    return run.model_copy(update={"status": "running", "sitting": run.sitting + 1})


def log_resumption(run: Run, progress: Progress, battles_done: int) -> None:
    """Say where the run continues from, and how many battles its learners must first replay."""
    total = run.series * run.battles
    log.info(f"resuming run {run.key} after {battles_done:,} of {total:,} battles")
    for checkpoint in progress.checkpoints if run.learners else []:
        unsaved = checkpoint.stop - (checkpoint.saved.number if checkpoint.saved else 0)
        if unsaved and checkpoint.stop < run.battles:
            log.info(
                f"series {checkpoint.series} first replays {unsaved:,} battles, "
                "to bring its minds to where they were"
            )


def _changes(run: Run, fresh: Run, has_seed: bool) -> list[str]:
    ignored = {"description": ""} | ({} if has_seed else {"seed": None})
    before, now = (
        {"the version of the rules": each.rules_version} | with_defaults(each.tournament) | ignored
        for each in (run, fresh)
    )
    changes = list(_differences(before, now, ()))
    if not changes and run.factions != fresh.factions:
        changes.append("its factions are in another order")
    if not changes and json.dumps(before) != json.dumps(now):
        changes.append("some of its actions or options are in another order")
    return changes


def with_defaults(stored: dict[str, Any]) -> dict[str, Any]:
    """A stored tournament, with defaults for the keys that its version of vBattle lacked."""
    try:
        return Tournament.model_validate(stored).model_dump(mode="json")
    except ValidationError:  # It is from a later vBattle, and what this one lacks is a change.
        return stored


def _differences(before: Any, now: Any, place: tuple[str, ...]) -> Iterator[str]:
    if isinstance(before, dict) and isinstance(now, dict):
        for key in before | now:
            yield from _differences(before.get(key), now.get(key), (*place, key))
    elif isinstance(before, list) and isinstance(now, list) and len(before) == len(now):
        for index, pair in enumerate(zip(before, now, strict=True)):
            yield from _differences(pair[0], pair[1], (*place, str(index)))
    elif before != now:
        yield f"{'.'.join(place)} was {_describe(before)} and is now {_describe(now)}"


def _describe(value: Any) -> str:
    return "not set" if value is None else reprlib.repr(value)
