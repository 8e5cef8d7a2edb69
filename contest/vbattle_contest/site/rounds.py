"""A contest's ladders and graded rounds: their names, which are public, and their deletion."""

import shutil
from collections import Counter
from collections.abc import Iterable

from vbattle_contest.admin.roster import checked_name
from vbattle_contest.folder import Contest, ContestSettings, RoundSettings
from vbattle_contest.grading.round_files import RoundFiles
from vbattle_contest.ladder.files import LadderFiles
from vbattle_recorder import deletion
from vbattle_recorder.store import Store
from vbattle_schemas.errors import InputError
from vbattle_schemas.reading import suggest
from vbattle_schemas.reading.messages import shown
from vbattle_schemas.records.results import NotFoundError, Run

_DEFAULTS = RoundSettings()


def all_rounds(store: Store) -> list[Run]:
    """Return the ladders and graded rounds, the latest first."""
    try:
        return [run for run in store.runs() if run.contest]
    except NotFoundError:  # The first of them makes the database.
        return []


def is_public(settings: ContestSettings, run: Run) -> bool:
    """Whether anyone may see a run. An unfinished graded round is never public."""
    assert run.contest
    published = settings.rounds.get(run.key, _DEFAULTS).published
    if _is_graded(run) and run.status != "finished":
        return False
    return not run.contest.starts_private if published is None else published


def titles(settings: ContestSettings, runs: Iterable[Run]) -> dict[str, str]:
    """Return each run's name by key. Private ones are numbered apart, so they leave no gap."""
    found = {}
    counts: Counter[str] = Counter()
    for run in reversed(list(runs)):
        word = "Round" if _is_graded(run) else "Ladder"
        word = word if is_public(settings, run) else f"Private {word.lower()}"
        counts[word] += 1
        default = "Ladder" if (word, counts[word]) == ("Ladder", 1) else f"{word} {counts[word]}"
        found[run.key] = settings.rounds.get(run.key, _DEFAULTS).name or default
    return found


def find_round(contest: Contest, store: Store, which: str | None) -> Run:
    """Return the run with this key or name, or else the latest graded round."""
    runs = all_rounds(store)
    if which is None:
        if latest := next(filter(_is_graded, runs), None):
            return latest
        raise NotFoundError("the contest has no graded round yet.")
    names = titles(contest.settings, runs)
    found = [run for run in runs if run.key == which] or [
        run for run in runs if names[run.key].casefold() == which.casefold()
    ]
    if len(found) > 1:
        raise InputError(f"several rounds are named {shown(which)}: give the key of one.")
    if not found:
        hint = suggest(which, [*names, *names.values()])
        raise NotFoundError(f"the contest has no round {shown(which)}.{hint}")
    return found[0]


def change_round(contest: Contest, run: Run, name: str | None, published: bool | None) -> None:
    """Name a run, publish it or withdraw it. Raises InputError."""
    if published and _is_graded(run) and run.status != "finished":
        raise InputError(f"round {run.key} is unfinished, so it has no grades to publish.")
    changed: dict[str, object] = {} if published is None else {"published": published}
    if name is not None:
        changed["name"] = checked_name(name, "NAME") if name.strip() else None
    with contest.changing() as changes:
        rounds = contest.settings.rounds
        changes["rounds"] = rounds | {
            run.key: rounds.get(run.key, _DEFAULTS).model_copy(update=changed)
        }


def delete_round(contest: Contest, run: Run, *, force: bool = False) -> None:
    """Delete a run's results, logs, grades and copies. Hand-ins stay.

    Raises InputError if it is playing.
    """
    deletion.delete(run.key, db=contest.database_url, force=force)
    LadderFiles(contest.folder).delete(run.key)
    files = RoundFiles(contest.folder, run.key)
    for folder in (files.logs, files.folder):
        shutil.rmtree(folder, ignore_errors=True)
    files.grades.unlink(missing_ok=True)
    with contest.changing() as changes:
        rounds = contest.settings.rounds
        changes["rounds"] = {key: each for key, each in rounds.items() if key != run.key}


def _is_graded(run: Run) -> bool:
    return run.contest is not None and run.contest.kind == "graded"
