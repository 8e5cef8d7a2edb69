"""The commands of `vbattle contest` that play: `enter`, `ladder`, `check` and `grade`."""

import signal
from collections.abc import Sequence
from pathlib import Path

import click

from vbattle.commands import _options as shared
from vbattle.commands._contest_setup import fresh_flag, rest_option
from vbattle.commands._options import PATH, argument, flag, option
from vbattle.commands._output import print_json, print_lines
from vbattle.commands._signals import STOP_SIGNALS, interruptible
from vbattle_schemas.errors import InputError, VBattleError

_CPUS, _MEGABYTES = 1, 512  # The default limits of a graded image.


# Options after the file are the program's own.
@click.command(context_settings={"allow_interspersed_args": False})
@argument("connection", "FILE", "The connection file from your organiser.", type=PATH)
@argument("command", "COMMAND...", "Your program, such as: perl mind.pl")
def enter(connection: Path, command: Sequence[str]) -> None:
    """Play in a contest with your own program, through a local TLS proxy."""
    import asyncio

    from vbattle_broker.connection_file import read_connection
    from vbattle_contest.admin import tls_proxy

    if command[0] == "--" and command[1:]:  # The parser leaves it, as it does all after FILE.
        command = command[1:]
    with interruptible():
        asyncio.run(tls_proxy.run_behind_proxy(read_connection(connection), command, STOP_SIGNALS))


@click.command()
@shared.contest_folder
@rest_option
@flag("--once", "Stop once all the connected entrants have met.")
@fresh_flag
@shared.scenario_set
@shared.encoding
@shared.as_json
def ladder(
    folder: Path, rest: float, once: bool, fresh: bool, overrides: Sequence[str], as_json: bool
) -> None:
    """Run the ladder, which pairs the connected entrants, until stopped."""
    from vbattle_analysis.terminal import print_standings
    from vbattle_contest.ladder.ladder import run_ladder
    from vbattle_contest.standings import totals

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    run, round, outcomes = run_ladder(folder, overrides, rest, once=once, fresh=fresh)
    if as_json:
        print_json({"run": run.key, **totals(outcomes), "departures": round.departures})
    elif outcomes:
        print_standings(outcomes, run, [])


@click.command()
@argument("submission", "SUBMISSION", "A project's folder, or a zip of it.", type=PATH)
@shared.as_json
def check(submission: Path, as_json: bool) -> None:
    """Say whether grading would take a submission, without running it."""
    from dataclasses import asdict
    from tempfile import TemporaryDirectory

    from vbattle_contest.grading.manifest import check_submission
    from vbattle_contest.grading.unpacking import unpack
    from vbattle_schemas.reading import printable

    with TemporaryDirectory(prefix="vbattle-") as temporary:
        project = Path(temporary) / "project"
        try:
            unpacked, mind = unpack(submission, project), check_submission(project)
        except InputError as error:
            raise InputError(f"grading would skip {printable(str(submission))}: {error}") from None
    if as_json:
        print_json({"mind": mind, **asdict(unpacked)})
        return
    print(f"Grading would take it, and start: {printable(mind)}")
    print(f"{unpacked.files:,} files, {unpacked.size:,} bytes, SHA-256 {unpacked.sha256}")
    for link in unpacked.dropped_links:
        print(f"{printable(link)} is left out, since it is a link to no file of the project.")


@click.command()
@shared.contest_folder
@argument(
    "submissions",
    "[SUBMISSIONS]",
    "A folder or zip of submissions. By default, the site's.",
    type=PATH,
)
@flag("--resume", "Finish the last round, with the submissions that it began with.")
@option("--csv FILE", "Write the grades to this file too.", type=PATH)
@option("--seed SECRET", "An earlier round's seed, to repeat it.")
@option("--jobs N", "Pairings at once. By default, half the cores.", type=click.IntRange(1))
@option(
    "--start-seconds N",
    "A submission's time to build and connect.",
    type=shared.NumberRange(1),
    default=120,
)
@flag("--images-only", "Skip every submission that is not an image.")
@flag("--trust", "Run submitted commands with all your rights, in no sandbox.")
@option(
    "--share DIR",
    "A further folder that the sandbox may read.",
    type=click.Path(exists=True, path_type=Path),
    multiple=True,
)
@option(
    "--cpus N", "The CPU limit of each image.", type=shared.NumberRange(0.01, 1024), default=_CPUS
)
@option(
    "--megabytes N",
    "The memory limit of each image.",
    type=click.IntRange(16, 1 << 24),
    default=_MEGABYTES,
)
@shared.scenario_set
@shared.encoding
@shared.as_json
def grade(
    folder: Path,
    submissions: Path | None,
    resume: bool,
    csv: Path | None,
    seed: str | None,
    jobs: int | None,
    start_seconds: float,
    images_only: bool,
    trust: bool,
    share: Sequence[Path],
    cpus: float,
    megabytes: int,
    overrides: Sequence[str],
    as_json: bool,
) -> None:
    """Play a round robin of submissions, each in a sandbox or a container."""
    from vbattle_contest.folder import Contest
    from vbattle_contest.grading.graded_round import Confinement, GradedRound
    from vbattle_contest.grading.round_files import RoundFiles, RoundOptions
    from vbattle_contest.grading.round_start import freeze_round, unfinished_round
    from vbattle_contest.standings import as_csv, as_table, round_grades, totals
    from vbattle_recorder.store import Store
    from vbattle_schemas.atomic_write import back_up, check_output
    from vbattle_schemas.files.army import Limits
    from vbattle_schemas.private_files import write_private

    contest = Contest(folder)
    if csv and (csv.is_dir() or not csv.parent.is_dir()):
        raise InputError(f"--csv {csv}: name a file in a folder that exists.")
    if csv:
        check_output(csv)
    source, limits = submissions or contest.hand_ins, Limits(cpus=cpus, megabytes=megabytes)
    options = RoundOptions(overrides=overrides, limits=limits, images_only=images_only)
    if resume and (
        seed or options != RoundOptions(limits=Limits(cpus=_CPUS, megabytes=_MEGABYTES))
    ):
        raise InputError("--resume keeps the round's own seed, settings and limits: give none.")
    contest.make_database_file()
    try:
        with Store(contest.database_url).open() as store, interruptible():
            if resume:
                frozen = unfinished_round(contest, store)
            else:
                frozen = freeze_round(contest, store, source, options, seed)
            with GradedRound(contest, store, frozen, jobs, start_seconds) as grading:
                outcomes = grading.play(Confinement(trust, [source], share))
    except KeyboardInterrupt:
        raise VBattleError(
            "interrupted, so there are no grades. The same command resumes."
        ) from None
    run, round, state = frozen.writer.run, frozen.writer.round, frozen.state
    rows = round_grades(contest, run, outcomes)
    grades_file = RoundFiles(contest.folder, run.key).grades
    if csv and csv.is_file():
        back_up(csv)
    for path in filter(None, (grades_file, csv)):
        write_private(path, as_csv(rows))
    if as_json:
        summary = {"run": run.key, "battles": totals(outcomes)["battles"], "digest": run.digest}
        summary |= {"commitment": round.commitment, "seed": round.secret, "csv": str(grades_file)}
        print_json(summary | {"standings": rows, "unmatched": state.unmatched})
    else:
        print_lines(as_table(rows))
        for name in state.unmatched:
            print(f"{name} was not graded, since it fits no one entrant.")
        print(f"Round {run.key}, seed {round.secret}, digest {run.digest}.")
        print(f"The standings are in {grades_file}, and the logs in {grading.logs}.")
        print(f"The round is private until: vbattle contest publish {folder} {run.key}")
