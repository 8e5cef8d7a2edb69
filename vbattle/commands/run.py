"""The command `vbattle run`, which plays a tournament and stores its results."""

import json
import signal
import sys
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vbattle.commands._options import (
    AsJson,
    ClusterOption,
    EncodingOption,
    JobsOption,
    SeedOption,
    StrictOption,
    TournamentSetOption,
)
from vbattle_schemas.errors import InputError, VBattleError

if TYPE_CHECKING:
    from vbattle_runner.tournament_runner import TournamentRunner


def command(
    tournament: Annotated[
        str, typer.Argument(metavar="FILE", help="A tournament file, or a bundled one's name.")
    ],
    battles: Annotated[
        int | None, typer.Option(metavar="N", help="Battles in each series.")
    ] = None,
    series: Annotated[
        int | None, typer.Option(metavar="N", help="The number of series, each with fresh minds.")
    ] = None,
    seed: SeedOption = None,
    settings: TournamentSetOption = None,
    jobs: JobsOption = 1,
    cluster: ClusterOption = None,
    resume: Annotated[
        bool, typer.Option("--resume", help="Resume this tournament's last unfinished run.")
    ] = False,
    db: Annotated[
        str,
        typer.Option(
            envvar="VBATTLE_DB",
            metavar="FILE|URL|recorder|none",
            help="A SQLite file, a postgresql:// or mysql:// URL, or the broker's recorder.",
        ),
    ] = "vbattle.db",
    broker: Annotated[
        str | None,
        typer.Option(
            envvar="VBATTLE_BROKER",
            metavar="URL",
            help="The broker for minds, viewers and the recorder. By default, a temporary one.",
        ),
    ] = None,
    view: Annotated[
        bool, typer.Option("--view", help="Watch the run, or play in it, in a browser.")
    ] = False,
    exhibition: Annotated[
        bool,
        typer.Option(
            "--exhibition", help="Afterwards, play unrecorded battles to watch, until stopped."
        ),
    ] = False,
    log: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write the kept battles' events here.")
    ] = None,
    log_format: Annotated[
        str, typer.Option(metavar="FORMAT", help="The log's format: jsonl, or file.py:function.")
    ] = "jsonl",
    strict: StrictOption = False,
    encoding: EncodingOption = None,
    as_json: AsJson = False,
) -> None:
    """Run a tournament, store it and print the standings."""
    from vbattle.commands._live import LiveSession
    from vbattle.commands._output import reserved_stdout
    from vbattle.commands._progress import showing_progress
    from vbattle_analysis.captions import plural
    from vbattle_recorder.event_log_files import open_log
    from vbattle_runner.minds.user_code import find
    from vbattle_runner.tournament.loader import load_tournament
    from vbattle_runner.tournament.overrides import non_null
    from vbattle_runner.tournament.warnings import real_time_notice, tournament_warnings
    from vbattle_runner.tournament_runner import TournamentRunner
    from vbattle_schemas.files.army import without_passwords
    from vbattle_schemas.reading import printable

    if view and cluster:
        raise InputError("--view shows the battles of one process: leave out --cluster")
    fields = non_null(battles=battles, series=series, seed=seed)
    loaded = load_tournament(tournament, settings or [], fields)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Keeps the battles so far.
    with (
        reserved_stdout(as_json) as printing,
        TournamentRunner(loaded, strict=strict, broker=broker) as runner,
    ):
        for loc, advice in tournament_warnings(loaded.tournament):
            print(printable(f"warning: {loaded.where(loc)}: {advice}"), file=sys.stderr)
        if notice := real_time_notice(loaded.tournament):
            print(notice, file=sys.stderr)
        try:
            if log:
                runner.outputs.add_log(log)
                formatter = find(log_format, Path()) if ":" in log_format else log_format
                event_log = open_log(log, formatter)
            if db.lower() != "none":
                runner.store_in(db, create=not resume)
            if log:  # After the database, which first drops what a resumed run will replay.
                event_log.source = runner.store
                runner.sinks.append(event_log)
            if resume:
                runner.resume()
            transport = runner.broker.transport if broker else None
            live = runner.resources.enter_context(
                LiveSession(
                    runner, transport, view=view, exhibition=exhibition, jobs=jobs, as_json=as_json
                )
            )
            with showing_progress(runner):
                runner.play(jobs, cluster)
        except KeyboardInterrupt:
            battles = runner.totals.battles
            stored = runner.memory and battles
            kept = f", which are stored as run {runner.record.key}" if stored else ""
            message = f"interrupted after {plural(battles, 'battle')}{kept}"
            raise VBattleError(message + _resume_hint(runner)) from None
        except VBattleError as error:
            message = without_passwords(str(error))  # It may quote a mind's own error.
            if isinstance(error, InputError):
                raise InputError(message) from error
            raise VBattleError(message + _resume_hint(runner)) from error
        with printing():
            _print_results(runner, as_json)
        live.wait_until_stopped()


def _resume_hint(runner: "TournamentRunner") -> str:
    if not runner.can_be_resumed:
        return ""
    return f"\nTo go on with run {runner.record.key}, give the same command with --resume."


def _print_results(runner: "TournamentRunner", as_json: bool) -> None:
    from textwrap import fill

    from vbattle_analysis.captions import plural
    from vbattle_analysis.terminal import print_standings
    from vbattle_schemas.reading import printable

    results = runner.results
    if as_json:
        print(json.dumps(asdict(results)), flush=True)
        return
    if description := runner.loaded.tournament.description:
        print(fill(printable(" ".join(description.split())), 80))
    counts, matches = runner.totals.counts, runner.totals.scoreboard.records()
    print_standings(counts.outcomes, runner.record, counts.faults, matches=matches)
    for name in map(printable, results.memories if runner.record.series > 1 else []):
        print(
            f"Each series' memory '{name}' is stored, for `vbattle export --memory`. "
            f"The next run starts from that of series {runner.record.series - 1}."
        )
    rate = results.decisions / max(results.seconds, 1e-9)
    print(
        f"{plural(results.battles, 'battle')} in {results.seconds:.2f} s, "
        f"at {rate:,.0f} decisions/s.\n"
        f"Run {results.run}, seed {results.seed}, digest {results.digest}.",
        flush=True,
    )
