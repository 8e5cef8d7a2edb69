"""The command `vbattle run`, which plays a tournament and stores its results."""

import signal
import sys
from collections.abc import Sequence
from pathlib import Path

import click

from vbattle.commands import _options as shared
from vbattle.commands._options import PATH, argument, flag, option
from vbattle.commands._output import reserved_stdout
from vbattle.commands._start_up import importing
from vbattle_schemas.errors import InputError


@click.command()
@argument("tournament", "FILE", "A tournament file, or a bundled one's name.")
@option("--battles N", "Battles in each series.", type=int)
@option("--series N", "The number of series, each with fresh minds.", type=int)
@shared.seed
@shared.tournament_set
@shared.jobs
@shared.cluster
@flag("--resume", "Resume this tournament's last unfinished run.")
@option(
    "--db FILE|URL|recorder|none",
    "A SQLite file, a postgresql:// or mysql:// URL, or the broker's recorder.",
    default="vbattle.db",
    envvar="VBATTLE_DB",
)
@shared.broker_option("The broker for minds, viewers and the recorder. Minds can do without one.")
@flag("--view", "Watch the run, or play in it, in a browser.")
@flag("--exhibition", "Afterwards, play unrecorded battles to watch, until stopped.")
@option("--log FILE", "Also write the kept battles' events here.", type=PATH)
@option("--log-format FORMAT", "The log's format: jsonl, or file.py:function.", default="jsonl")
@shared.strict
@shared.encoding
@shared.as_json
def command(
    tournament: str,
    battles: int | None,
    series: int | None,
    seed: int | None,
    overrides: Sequence[str],
    jobs: int,
    cluster: str | None,
    resume: bool,
    db: str,
    broker: str | None,
    view: bool,
    exhibition: bool,
    log: Path | None,
    log_format: str,
    strict: bool,
    as_json: bool,
) -> None:
    """Run a tournament, store it and print the standings."""
    with importing():
        from vbattle.commands._live import go_live
        from vbattle.commands._run_output import explaining_errors, print_results, showing_progress
        from vbattle_recorder.event_log_files import open_log
        from vbattle_runner.minds.user_code import UserCode
        from vbattle_runner.tournament.loader import build_validators, load_tournament
        from vbattle_runner.tournament.overrides import non_null
        from vbattle_runner.tournament.warnings import log_real_time_notice, tournament_warnings
        from vbattle_runner.tournament_runner import TournamentRunner
        from vbattle_schemas.reading import printable

        build_validators()

        if db.lower() not in ("none", "recorder"):
            import vbattle_recorder.store  # noqa: F401

    if view and cluster:
        raise InputError("--view shows the battles of one process: leave out --cluster")
    fields = non_null(battles=battles, series=series, seed=seed)
    loaded = load_tournament(tournament, overrides, fields)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Keeps the battles so far.
    with (
        reserved_stdout(as_json) as printing,
        TournamentRunner(loaded, strict=strict, broker=broker) as runner,
    ):
        for loc, advice in tournament_warnings(loaded.tournament):
            print(printable(f"warning: {loaded.where(loc)}: {advice}"), file=sys.stderr)
        log_real_time_notice(loaded.tournament)
        with explaining_errors(runner):
            if log:
                runner.outputs.add_log(log)
                formatter = UserCode(Path()).find(log_format) if ":" in log_format else log_format
                event_log = open_log(log, formatter)
            if db.lower() != "none":
                runner.store_in(db, create=not resume)
            if log:  # After the database, which first drops what a resumed run will replay.
                event_log.source = runner.store
                runner.sinks.append(event_log)
            if resume:
                runner.resume()
            transport = runner.broker.transport if broker else None
            wait_until_stopped = go_live(
                runner, transport, view=view, exhibition=exhibition, jobs=jobs, as_json=as_json
            )
            with showing_progress(runner):
                runner.play(jobs, cluster)
        with printing():
            print_results(runner, as_json)
        wait_until_stopped()
