"""The command `vbattle report`, which shows the standings and ratings of stored runs."""

import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path

import click

from vbattle.commands import _options as shared
from vbattle.commands._options import PATH, argument, flag, option
from vbattle.commands._output import print_json
from vbattle.commands._start_up import importing
from vbattle_schemas.errors import InputError
from vbattle_schemas.garbage_collection import relaxed_gc


@click.command()
@argument("runs", "[RUN]...", "A run's key, key prefix or name. By default, the latest.")
@shared.database
@shared.start
@shared.stop
@shared.series
@option("--anchor FACTION", "Rate this faction 0, instead of the average.")
@option("--battle [SERIES:]N", "Review this battle's plans and losses too.")
@flag("--csv", "Print the tables as CSV.", "as_csv")
@shared.as_json
@flag("--html", "Write report.html, or the FILE.html that follows.")
@option("--section FILE.py:NAME", "Add a section to that page.", "sections", multiple=True)
@option("--plot FILE", "Draw learning curves, as .png, .svg or .pdf.", type=PATH)
@option("--bucket N", "Battles for each point of a curve.", type=click.IntRange(1))
@flag("--list", "List the stored runs instead.", "listing")
@relaxed_gc()
def command(
    runs: Sequence[str],
    db: str,
    start: int | None,
    stop: int | None,
    series: int | None,
    anchor: str | None,
    battle: str | None,
    as_csv: bool,
    as_json: bool,
    html: bool,
    sections: Sequence[str],
    plot: Path | None,
    bucket: int | None,
    listing: bool,
) -> None:
    """Show the standings, ratings, pairwise table and learning curves of stored runs."""
    with importing():
        from vbattle_analysis import terminal
        from vbattle_analysis.csv_safety import write_csv
        from vbattle_analysis.plots import save_curves
        from vbattle_analysis.report import (
            RUN_COLUMNS,
            Scope,
            csv_table,
            learning_curves,
            list_runs,
            report,
            with_effects,
            with_review,
        )
        from vbattle_recorder.store import Store

    if as_csv and as_json:
        raise InputError("give either --csv or --json")
    if as_csv and battle is not None:
        raise InputError("a review is not one table: give --battle with --json, not --csv")
    if sections and not html:
        raise InputError("a section is part of a page: give --html too")
    pages = [name for name in runs if html and name.lower().endswith((".html", ".htm"))]
    if len(pages) > 1:
        raise InputError("--html writes one page: name one file")
    page = Path(pages[0] if pages else "report.html")
    runs = [name for name in runs if name not in pages]
    scope = Scope(*shared.battle_range(start, stop), series)
    reviewed = None if battle is None else shared.battle_key(battle, series or 0)
    with Store(db) as store:
        if listing:
            stored = list_runs(store)
            if as_json:
                print_json({"runs": stored})
            elif as_csv:
                write_csv(sys.stdout, RUN_COLUMNS, (run.values() for run in stored))
            else:
                terminal.print_runs(stored)
            return
        chosen = [store.run(name) for name in runs] if runs else [store.run()]
        reports = [
            with_effects(store, with_review(store, report(store, run, scope, anchor), reviewed))
            for run in chosen
        ]
        if plot:
            save_curves([learning_curves(store, run, scope, bucket) for run in chosen], plot)
            print(f"Wrote {plot}", file=sys.stderr)
        if html:
            from vbattle_analysis.page.document import write_page
            from vbattle_runner.minds.user_code import UserCode

            with redirect_stdout(sys.stderr):  # What a section prints must not spoil --json.
                makers = [(name, UserCode(Path()).find(name)) for name in sections]
                write_page(store, reports, page, bucket, makers)
            print(f"Wrote {page}", file=sys.stderr)
    if as_json:
        documents = [each.to_json() for each in reports]
        print_json(documents[0] if len(documents) == 1 else {"runs": documents})
    elif as_csv:
        write_csv(sys.stdout, *csv_table(reports))
    else:
        for index, each in enumerate(reports):
            if index:
                print()
            terminal.print_report(each)
