"""The commands of `vbattle contest` that play: `enter`, `ladder`, `check` and `grade`."""

import signal
from pathlib import Path
from typing import Annotated

from vbattle.commands import _options as shared
from vbattle.commands._contest_setup import Fresh, Rest
from vbattle.commands._options import argument, flag, option
from vbattle.commands._output import print_json, print_lines
from vbattle.commands._signals import STOP_SIGNALS, interruptible
from vbattle_schemas.errors import InputError, VBattleError

_CPUS, _MEGABYTES = 1, 512  # The default limits of a graded image.


def enter(
    connection: Annotated[Path, argument("FILE", "The connection file from your organiser.")],
    command: Annotated[list[str], argument("COMMAND...", "Your program, such as: perl mind.pl")],
) -> None:
    """Play in a contest with your own program, through a local TLS proxy."""
    import asyncio

    from vbattle_broker.connection_file import read_connection
    from vbattle_contest.admin import tls_proxy

    if command[0] == "--" and command[1:]:  # The parser leaves it, as it does all after FILE.
        command = command[1:]
    with interruptible():
        asyncio.run(tls_proxy.run_behind_proxy(read_connection(connection), command, STOP_SIGNALS))


def ladder(
    folder: shared.ContestFolder,
    rest: Rest = 900,
    once: Annotated[bool, flag("--once", "Stop once all the connected entrants have met.")] = False,
    fresh: Fresh = False,
    settings: shared.ScenarioSet = None,
    encoding: shared.Encoding = None,
    as_json: shared.AsJson = False,
) -> None:
    """Run the ladder, which pairs the connected entrants, until stopped."""
    from vbattle_analysis.terminal import print_standings
    from vbattle_contest.ladder.ladder import run_ladder
    from vbattle_contest.standings import totals

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    run, round, outcomes = run_ladder(folder, settings or [], rest, once=once, fresh=fresh)
    if as_json:
        print_json({"run": run.key, **totals(outcomes), "departures": round.departures})
    elif outcomes:
        print_standings(outcomes, run, [])


def check(
    submission: Annotated[Path, argument("SUBMISSION", "A project's folder, or a zip of it.")],
    as_json: shared.AsJson = False,
) -> None:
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


def grade(
    folder: shared.ContestFolder,
    submissions: Annotated[
        Path | None,
        argument("[SUBMISSIONS]", "A folder or zip of submissions. By default, the site's."),
    ] = None,
    resume: Annotated[
        bool, flag("--resume", "Finish the last round, with the submissions that it began with.")
    ] = False,
    csv: Annotated[Path | None, option("FILE", "Write the grades to this file too.")] = None,
    seed: Annotated[str | None, option("SECRET", "An earlier round's seed, to repeat it.")] = None,
    jobs: Annotated[
        int | None, option("N", "Pairings at once. By default, half the cores.", min=1)
    ] = None,
    start_seconds: Annotated[
        float, option("N", "A submission's time to build and connect.", min=1)
    ] = 120,
    images_only: Annotated[
        bool, flag("--images-only", "Skip every submission that is not an image.")
    ] = False,
    trust: Annotated[
        bool, flag("--trust", "Run submitted commands with all your rights, in no sandbox.")
    ] = False,
    share: Annotated[
        list[Path] | None, option("DIR", "A further folder that the sandbox may read.", exists=True)
    ] = None,
    cpus: Annotated[float, option("N", "The CPU limit of each image.", min=0.01, max=1024)] = _CPUS,
    megabytes: Annotated[
        int, option("N", "The memory limit of each image.", min=16, max=1 << 24)
    ] = _MEGABYTES,
    settings: shared.ScenarioSet = None,
    encoding: shared.Encoding = None,
    as_json: shared.AsJson = False,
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
    options = RoundOptions(overrides=settings or [], limits=limits, images_only=images_only)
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
                outcomes = grading.play(Confinement(trust, [source], share or ()))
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
