"""What `vbattle run` shows: its progress and warnings, the cause of a stop, and its results."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from textwrap import fill
from time import monotonic
from typing import TYPE_CHECKING

from vbattle.commands._output import print_json
from vbattle_analysis.captions import plural
from vbattle_analysis.terminal import print_standings
from vbattle_runner.minds.errors import describe_fault
from vbattle_runner.minds.factory import HUMAN
from vbattle_runner.tournament_runner import TournamentRunner
from vbattle_schemas.errors import InputError, VBattleError
from vbattle_schemas.files.army import without_passwords
from vbattle_schemas.garbage_collection import relaxed_gc
from vbattle_schemas.reading import printable
from vbattle_schemas.records.results import Batch

if TYPE_CHECKING:
    from rich.progress import Progress

_MANY_BATTLES, _LONG_SECONDS = 10, 2.0  # With less of both, lanes would save nobody any time.
_MOST_LANES_ADVISED = 250


@contextmanager
def showing_progress(runner: TournamentRunner) -> Iterator[None]:
    """Show a bar on a terminal, or else a line now and then, and the first fault of each kind."""
    total = runner.record.series * runner.record.battles
    bar = _progress_bar(total) if sys.stderr.isatty() else None
    shown: set[tuple[str, str]] = set()
    last_line_at = monotonic()

    def show(batch: Batch) -> None:
        nonlocal last_line_at
        if bar is not None:
            bar.update(bar.task_ids[0], completed=runner.totals.battles)
        elif monotonic() - last_line_at > 10:
            last_line_at = monotonic()
            print(f"{runner.totals.battles:,} of {total:,} battles", file=sys.stderr)
        for fault in batch.faults:
            if (fault.faction, fault.kind) not in shown:
                shown.add((fault.faction, fault.kind))
                lines = f"warning: {describe_fault(fault)}".splitlines()
                print(*map(printable, lines), sep="\n", file=sys.stderr)

    runner.on_batch = show
    with bar or nullcontext():
        yield


def _progress_bar(total: int) -> "Progress":
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*columns, console=Console(stderr=True), transient=True, refresh_per_second=4)
    bar.add_task("battles", total=total)
    return bar


@contextmanager
def explaining_errors(runner: TournamentRunner) -> Iterator[None]:
    """Turn Ctrl+C into a VBattleError, and add to an error how the run can be resumed."""
    try:
        yield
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


def _resume_hint(runner: TournamentRunner) -> str:
    hint = f"\nTo go on with run {runner.record.key}, give the same command with --resume."
    return hint if runner.can_be_resumed else ""


@relaxed_gc()
def print_results(runner: TournamentRunner, as_json: bool) -> None:
    """Print a finished run's standings, speed and digest."""
    if as_json:
        print_json(vars(runner.results))
        return
    run = runner.record
    if description := runner.loaded.tournament.description:
        print(fill(printable(" ".join(description.split())), 80))
    counts, matches = runner.totals.counts, runner.totals.scoreboard.records()
    print_standings(counts.outcomes, run, counts.faults, matches=matches)
    for name in map(printable, runner.changed_memories if run.series > 1 else []):
        print(
            f"Each series' memory '{name}' is stored, for `vbattle export --memory`. "
            f"The next run starts from that of series {run.series - 1}."
        )
    if advice := _lanes_advice(runner):
        print(fill(advice, 80))
    rate = run.decisions / max(run.seconds, 1e-9)
    print(
        f"{plural(runner.totals.battles, 'battle')} in {run.seconds:.2f} s, "
        f"at {rate:,.0f} decisions/s.\n"
        f"Run {run.key}, seed {run.seed}, digest {run.digest}.",
        flush=True,
    )


def _lanes_advice(runner: TournamentRunner) -> str | None:
    """The advice to add lanes, if the tournament does not set them and remote minds would gain."""
    tournament, roles = runner.loaded.tournament, runner.roles
    is_paced = tournament.clock or any(role.spec.use == HUMAN for role in roles.all)
    is_long = tournament.battles >= _MANY_BATTLES or runner.record.seconds >= _LONG_SECONDS
    if not roles.remote or "lanes" in tournament.model_fields_set or tournament.battles == 1:
        return None
    if is_paced or not is_long:
        return None
    lanes = min(tournament.battles, _MOST_LANES_ADVISED)
    caution = " Lanes change the results of a mind that learns." if runner.record.learners else ""
    return f"A remote mind is faster with many battles at once: try --set lanes={lanes}.{caution}"
