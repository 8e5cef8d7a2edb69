"""The command `vbattle export`, which writes stored results to a file."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from vbattle.commands import _options as shared
from vbattle.commands._options import PATH, argument, flag, option
from vbattle.commands._start_up import importing
from vbattle_schemas.errors import InputError

if TYPE_CHECKING:
    from pydantic import JsonValue

    from vbattle_schemas.interfaces import ResultsReader
    from vbattle_schemas.records.results import Learned, Replay


@click.command()
@option(
    "--output -o FILE",
    "The file to write. Its suffix chooses the format.",
    type=PATH,
    required=True,
)
@argument(
    "run", "[RUN]", "A run's key, key prefix or name, or a .vbr file. By default, the latest run."
)
@shared.database
@option(
    "--battle [SERIES:]N",
    "One battle: its replay (.vbr), its page (.html), its events (.jsonl), "
    "each warrior's state over time (.csv), or its tables (.parquet).",
)
@flag("--html", "Write the battle as a page that plays it.")
@option("--learned FACTION", "What this faction's mind learned (.json), for `load:`.")
@option("--memory NAME", "A memory, or a faction's, as a series left it (.json).")
@option("--mind PATH", "The learner's role, if the faction has several.")
@option("--contest DIR", "Export from this contest, with only what is public.", type=PATH)
@option("--as ENTRANT", "With --contest, add this entrant's private data.", "entrant")
@shared.start
@shared.stop
@shared.series
def command(
    output: Path,
    run: str | None,
    db: str,
    battle: str | None,
    html: bool,
    learned: str | None,
    memory: str | None,
    mind: str | None,
    contest: Path | None,
    entrant: str | None,
    start: int | None,
    stop: int | None,
    series: int | None,
) -> None:
    """Write a run's battles (.csv, .json, .jsonl) or tables (.parquet), a battle, or a learner."""
    with importing():
        from vbattle_analysis.exports import export_json, export_run
        from vbattle_analysis.report import Scope, check_scope
        from vbattle_recorder.replay_files import SUFFIX, read_replay

    html = html or output.suffix.lower() == ".html"
    is_one_battle = battle is not None or html or output.suffix.lower() == SUFFIX
    is_range = (start, stop) != (None, None)
    if is_one_battle + is_range + (learned is not None) + (memory is not None) > 1:
        raise InputError("export one thing: a battle, a range of battles, --learned or --memory")
    scope = Scope(*shared.battle_range(start, stop), series)
    if entrant is not None and not contest:
        raise InputError("--as names an entrant, so it needs --contest DIR")
    if run and run.lower().endswith(SUFFIX):
        if contest:
            raise InputError("--contest exports from the contest's own runs, not from a file")
        _write_battle(read_replay(run), output, html)
    else:
        with _open_results(db, contest, entrant) as store:
            chosen = store.run(run)
            check_scope(chosen, scope)
            if learned is not None:
                found = _find_learned(store, chosen.key, series, learned, mind)
                export_json(found.parameters, "learned parameters", output)
            elif memory is not None:
                number = chosen.series - 1 if series is None else series
                export_json(_find_memory(store, chosen.key, number, memory), "memory", output)
            elif is_one_battle:
                key = shared.battle_key("0" if battle is None else battle, series or 0)
                _write_battle(store.replay(chosen.key, *key), output, html)
            else:
                export_run(store, chosen, output, scope)
    print(f"Wrote {output}", file=sys.stderr)


@contextmanager
def _open_results(db: str, folder: Path | None, entrant: str | None) -> Iterator["ResultsReader"]:
    from vbattle_recorder.store import Store

    if folder is None:
        with Store(db) as store:
            yield store
        return
    from vbattle_contest.admin.lookup import find_entrant
    from vbattle_contest.folder import Contest
    from vbattle_contest.site.info import FolderContestInfo
    from vbattle_gui.contest.visitor_results import VisitorResults

    contest = Contest(folder)
    with Store(contest.database_url) as store:
        visitor = None if entrant is None else find_entrant(contest, entrant).login
        yield VisitorResults(FolderContestInfo(contest, store), visitor)


def _write_battle(replay: "Replay", path: Path, html: bool) -> None:
    if html:
        from vbattle_gui.export import write_page

        write_page(replay, path)
    else:
        from vbattle_analysis.exports import export_replay

        export_replay(replay, path)


def _find_learned(
    source: "ResultsReader", run: str, series: int | None, faction: str, path: str | None
) -> "Learned":
    stored = source.learned(run, series)
    found = [each for each in stored if each.faction == faction and path in (None, each.path)]
    if len(found) == 1:
        return found[0]
    if found:
        paths = ", ".join(repr(each.path) for each in found)
        raise InputError(f"{faction!r} has several learners: give --mind with one of {paths}")
    if not stored:
        raise InputError(f"run {run} has no learned parameters: they are stored as a series ends")
    others = ", ".join(f"{each.faction!r} ({each.path})" for each in stored[:20])
    raise InputError(f"run {run} has learned parameters only for {others}")


def _find_memory(source: "ResultsReader", run: str, series: int, name: str) -> "JsonValue":
    from vbattle_recorder.store import Store

    stored = source.series_memories(run, series) if isinstance(source, Store) else {}
    found = [name] if name in stored else [each for each in stored if each.startswith(f"{name}/")]
    if len(found) != 1:
        changed = ", ".join(map(repr, stored)) or "none"
        raise InputError(f"name one of the memories that series {series} changed: {changed}")
    return stored[found[0]]
