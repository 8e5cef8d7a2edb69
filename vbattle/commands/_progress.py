"""The progress and the warnings that a run shows on stderr while it plays."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vbattle_runner.tournament_runner import TournamentRunner
    from vbattle_schemas.records.results import Batch


@contextmanager
def showing_progress(runner: TournamentRunner) -> Iterator[None]:
    """Show a bar on a terminal, or else a line now and then, and the first fault of each kind."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from vbattle_runner.minds.errors import describe_fault
    from vbattle_schemas.reading import printable

    console = Console(stderr=True)
    total = runner.record.series * runner.record.battles
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    bar = Progress(*columns, console=console, transient=True, refresh_per_second=4)
    task = bar.add_task("battles", total=total)
    shown: set[tuple[str, str]] = set()
    last_line_at = monotonic()

    def show(batch: Batch) -> None:
        nonlocal last_line_at
        bar.update(task, completed=runner.totals.battles)
        if not console.is_terminal and monotonic() - last_line_at > 10:
            last_line_at = monotonic()
            print(f"{runner.totals.battles:,} of {total:,} battles", file=sys.stderr)
        for fault in batch.faults:
            if (fault.faction, fault.kind) not in shown:
                shown.add((fault.faction, fault.kind))
                lines = f"warning: {describe_fault(fault)}".splitlines()
                print(*map(printable, lines), sep="\n", file=sys.stderr)

    runner.on_batch = show
    if not console.is_terminal:
        yield
        return
    with bar:
        yield
