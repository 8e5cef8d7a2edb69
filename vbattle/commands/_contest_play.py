"""The commands of `vbattle contest` that play: `enter`, `ladder` and `grade`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from vbattle.commands._options import AsJson, ContestFolder, EncodingOption, SetOption
from vbattle_schemas.errors import InputError, VBattleError

if TYPE_CHECKING:
    from vbattle_contest.folder import Contest
    from vbattle_contest.scenario import ContestScenario
    from vbattle_contest.standings import Grade


def enter(
    connection: Annotated[
        Path, typer.Argument(metavar="FILE", help="The connection file from your organiser.")
    ],
    command: Annotated[
        list[str], typer.Argument(metavar="COMMAND...", help="Your program, such as: perl mind.pl")
    ],
) -> None:
    """Play in a contest with your own program, through a local TLS proxy."""
    import asyncio

    from vbattle.commands._signals import STOP_SIGNALS, interruptible
    from vbattle_broker.connection_file import read_connection
    from vbattle_contest.admin import tls_proxy

    with interruptible():
        asyncio.run(tls_proxy.run_behind_proxy(read_connection(connection), command, STOP_SIGNALS))


def ladder(
    folder: ContestFolder,
    rest: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="The time before a pair meets again.")
    ] = 900,
    once: Annotated[
        bool, typer.Option("--once", help="Stop once all the connected entrants have met.")
    ] = False,
    fresh: Annotated[bool, typer.Option("--fresh", help="Start a new leaderboard.")] = False,
    settings: SetOption = None,
    encoding: EncodingOption = None,
    as_json: AsJson = False,
) -> None:
    """Run the ladder, which pairs the connected entrants, until stopped."""
    import json
    import logging
    import signal
    import sys
    import threading
    from contextlib import suppress

    from vbattle_analysis.terminal import print_standings
    from vbattle_broker.transport import connect
    from vbattle_contest.folder import Contest
    from vbattle_contest.ladder.ladder import Ladder, ladder_lock
    from vbattle_contest.shared_subscriptions import SharedSubscriptions
    from vbattle_contest.standings import totals
    from vbattle_recorder.store import Store

    contest = Contest(folder)
    scenario = _scenario(contest, settings)

    def roster() -> list[str]:
        contest.refresh()
        return [entrant.login for entrant in contest.entrants]

    # The channel warns of forfeits, which a ladder does not count.
    logging.getLogger("vbattle_broker.protocol.engine_side.channel").setLevel(logging.ERROR)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with (
        ladder_lock(contest.folder),
        Store(contest.database_url).open() as store,
        SharedSubscriptions(connect(contest.broker_url, wait=False)) as transport,
    ):
        name = contest.settings.name
        ladder = Ladder(
            name, scenario, roster, transport, store, rest_seconds=rest, once=once, fresh=fresh
        )
        run = ladder.writer.run
        print(f"the ladder is run {run.key}, and is calling the entrants", file=sys.stderr)
        with suppress(KeyboardInterrupt):
            ladder.play(threading.Event())
        outcomes = store.outcomes(run.key)
    if as_json:
        departures = ladder.writer.round.departures
        print(json.dumps({"run": run.key, **totals(outcomes), "departures": departures}))
    elif outcomes:
        print_standings(outcomes, run, [])


def grade(
    folder: ContestFolder,
    submissions: Annotated[
        Path,
        typer.Argument(
            metavar="SUBMISSIONS", help="A folder of submissions, each named by login or by name."
        ),
    ],
    csv: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the grades to this file too.")
    ] = None,
    seed: Annotated[
        str | None, typer.Option(metavar="SECRET", help="An earlier round's seed, to repeat it.")
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Pairings at once. By default, half the cores."),
    ] = None,
    start_seconds: Annotated[
        float, typer.Option(min=1, metavar="N", help="A submission's time to build and connect.")
    ] = 120,
    images_only: Annotated[
        bool, typer.Option("--images-only", help="Skip every submission that is not an image.")
    ] = False,
    cpus: Annotated[
        float, typer.Option(min=0.01, max=1024, metavar="N", help="The CPU limit of each image.")
    ] = 1,
    megabytes: Annotated[
        int, typer.Option(min=16, max=1 << 24, metavar="N", help="The memory limit of each image.")
    ] = 512,
    settings: SetOption = None,
    encoding: EncodingOption = None,
    as_json: AsJson = False,
) -> None:
    """Play a round robin of submitted folders. A submitted command runs with all your rights."""
    import json
    import os
    import secrets
    import sys
    from dataclasses import asdict

    from vbattle.commands._signals import interruptible
    from vbattle_broker.transport import connect
    from vbattle_contest.folder import Contest, write_private
    from vbattle_contest.grading.graded_round import GradedRound
    from vbattle_contest.grading.submissions import find_folders
    from vbattle_contest.shared_subscriptions import SharedSubscriptions
    from vbattle_contest.standings import as_csv, grades, totals
    from vbattle_launch.servers import any_broker
    from vbattle_recorder.store import Store
    from vbattle_schemas.atomic_write import back_up, check_output
    from vbattle_schemas.files.army import Limits

    contest = Contest(folder)
    scenario = _scenario(contest, settings)
    folders = find_folders(submissions, contest.settings.entrants)
    if len(folders) < 2:
        raise InputError(f"{submissions} must hold a folder for each of at least two entrants.")
    if csv and (csv.is_dir() or not csv.parent.is_dir()):
        raise InputError(f"--csv {csv}: name a file in a folder that exists.")
    if csv:
        check_output(csv)
    # New logins, since with the contest's an entrant could answer in place of their submission.
    broker = any_broker(entrants={login: secrets.token_hex(16) for login in folders})
    with Store(contest.database_url).open() as store:
        grading = GradedRound(
            f"{contest.settings.name[:80]} graded round",
            scenario,
            store,
            contest.folder / "logs",
            secret=seed,
            jobs=jobs or max((os.cpu_count() or 1) // 2, 1),
            start_seconds=start_seconds,
        )
        run, round = grading.writer.run, grading.writer.round
        try:
            print(f"starting a temporary {broker.package.title}", file=sys.stderr)
            with (
                broker,
                SharedSubscriptions(connect(broker.url)) as transport,
                grading,
                interruptible(),
            ):
                grading.freeze(folders, Limits(cpus=cpus, megabytes=megabytes), images_only)
                print(f"round {run.key}: its seed's SHA-256 is {round.commitment}", file=sys.stderr)
                grading.screen(transport, broker.settings_for)
                grading.play(transport)
        except KeyboardInterrupt:
            revealed = f". Its seed was {round.secret}" if round.secret else ""
            raise VBattleError(f"interrupted, so there are no grades{revealed}") from None
        outcomes = store.outcomes(run.key)
    rows = grades(contest.entrants, round.submissions, outcomes)
    grades_file = contest.folder / "grades" / f"{run.key}.csv"
    if csv and csv.is_file():
        back_up(csv)
    for path in filter(None, (grades_file, csv)):
        write_private(path, as_csv(rows))
    if as_json:
        summary = {"run": run.key, "battles": totals(outcomes)["battles"], "digest": run.digest}
        summary |= {"commitment": round.commitment, "seed": round.secret, "csv": str(grades_file)}
        print(json.dumps(summary | {"standings": [asdict(row) for row in rows]}))
        return
    _print_grades(rows)
    print(f"Round {run.key}, seed {round.secret}, digest {run.digest}.")
    print(f"The standings are in {grades_file}, and the logs in {grading.logs}.")


def _scenario(contest: "Contest", settings: list[str] | None) -> "ContestScenario":
    from vbattle_contest.scenario import ContestScenario
    from vbattle_runner.tournament.loader import load_tournament

    return ContestScenario(load_tournament(contest.scenario, settings or []))


def _print_grades(rows: "list[Grade]") -> None:
    width = max(len("login"), *(len(row.login) for row in rows))
    print(f"rank  {'login':{width}}   score    wins  losses   draws")
    for row in rows:
        if row.score is None:
            print(f"      {row.login:{width}}  {row.status}")
        else:
            counts = f"{row.wins:8,}{row.losses:8,}{row.draws:8,}"
            print(f"{row.rank:4}  {row.login:{width}}  {row.score:6.1%}{counts}")
