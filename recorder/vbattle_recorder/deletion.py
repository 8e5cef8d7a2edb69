"""`vbattle.delete`, which removes a stored run."""

from pathlib import Path
from time import sleep

from vbattle_recorder.store import DEFAULT_DATABASE, Store
from vbattle_schemas.errors import InputError
from vbattle_schemas.reading.messages import shown
from vbattle_schemas.records.results import Run

WATCH_SECONDS = 2.0


def delete(run: str, *, db: str | Path = DEFAULT_DATABASE, force: bool = False) -> str:
    """Delete a stored run for good, and return its key. Minds' memory stays.

    `run` is the run's key, the start of its key, or a name that no other run has. Raises
    InputError if the run is playing. One that has just been killed seems to be, and needs `force`.
    """
    with Store(db) as store:
        chosen = _only_run(store, run)
        if force and chosen.status == "running":
            battles = store.battles_done(chosen.key)
            sleep(WATCH_SECONDS)
            if store.battles_done(chosen.key) != battles:
                raise InputError(f"run {chosen.key} is still storing battles: stop it first")
        store.delete(chosen.key, killed=chosen if force or chosen.status == "stopped" else None)
        store.shrink()
    return chosen.key


def _only_run(store: Store, which: str) -> Run:
    if not which:
        raise InputError("name the run to delete: `vbattle report --list` shows them")
    chosen = store.run(which)
    namesakes = [each.key for each in store.runs() if each.name == which]
    if chosen.key != which and len(namesakes) > 1:
        raise InputError(
            f"{len(namesakes)} runs are named {shown(which)}: give the key of one, "
            f"such as {', '.join(namesakes[:5])}"
        )
    return chosen
