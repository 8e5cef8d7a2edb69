"""Results as tables in a terminal."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from itertools import islice
from typing import Any

from vbattle_analysis.captions import explain_scores, headline, percent_interval
from vbattle_analysis.layout import even_parts
from vbattle_analysis.ranking_table import Cell, print_ranking
from vbattle_analysis.ratings import explain
from vbattle_analysis.report import Report
from vbattle_analysis.scores import SamplingDesign, Score, pairwise, standings
from vbattle_analysis.styled_text import Span, escaped, print_note, print_spans, terminal_width
from vbattle_analysis.table_rows import count_columns, match_row, rate_columns, rating_rows
from vbattle_schemas.reading import printable
from vbattle_schemas.records.faults import Fault
from vbattle_schemas.records.matches import MatchTotals
from vbattle_schemas.records.results import Outcome, Run

MOST_PAIRED = 12


def print_report(report: Report) -> None:
    """Print a report's standings, ratings, effects, review and faults."""
    run, ratings = report.run, report.ratings
    print_spans(escaped(run.name, "bold"), escaped(f": {headline(report)}"))
    print_standings(report.outcomes, run, matches=report.matches)
    if ratings:
        merits = ((rating.group, rating.elo) for rating in ratings.values())
        print_ranking(rating_rows(ratings), merits, bold="Elo")
        print_note(" ".join(explain(ratings, report.anchor)))
    if report.effects:
        from vbattle_analysis.effects_terminal import print_effects

        print_effects(report.effects)
    if report.review:
        from vbattle_analysis.review.terminal import print_review

        print_review(report.review)
    print_faults(report.faults)


def print_standings(
    outcomes: Iterable[Outcome],
    run: Run,
    faults: Sequence[Fault] = (),
    matches: Mapping[str, MatchTotals] | None = None,
) -> None:
    """Print the standings, the pairwise table if over two factions played, and any faults."""
    outcomes, design = list(outcomes), SamplingDesign.of(run)
    scores = standings(outcomes, design)
    if not scores:
        print("There are no battles to count.")
        return
    leaders = dict(islice(scores.items(), MOST_PAIRED))
    pairs = pairwise(outcomes, design, leaders) if len(scores) > 2 else {}
    if matches:
        print(f"Matches of {run.rounds} rounds:")
        rows = {faction: match_row(totals) for faction, totals in matches.items()}
        print_ranking(rows, (totals.merit for totals in matches.values()), bold="Score")
        print("The same rounds, as single battles:")
    rows = {name: count_columns(score) | rate_columns(score) for name, score in scores.items()}
    print_ranking(rows, (each.share_of_points for each in scores.values()), bold="Points")
    if pairs:
        _print_pairwise(leaders, pairs)
    if len(leaders) < len(scores):
        note = f"Only the first {MOST_PAIRED} are paired here. `vbattle report --csv` has all."
        print_note(note)
    for note in explain_scores([*scores.values(), *pairs.values()], design, outcomes):
        print_note(note)
    print_faults(faults)


def print_faults(faults: Sequence[Fault]) -> None:
    """Print a line for each kind of fault, or nothing if there are none."""
    if faults:
        print_spans(Span("\nFaults in the whole run", "bold red"))
        for fault in faults:
            print_spans(_fault_line(fault))


def print_runs(runs: Iterable[dict[str, Any]]) -> None:
    """Print the rows of `report.list_runs` as a table."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table("Run", "Name", "Started", "Status", box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column("Battles", justify="right")
    for run in runs:
        started = f"{datetime.fromisoformat(run['started']).astimezone():%Y-%m-%d %H:%M}"
        cells = run["run"], run["name"], started, run["status"], f"{run['battles']:,}"
        table.add_row(*(Text(printable(cell)) for cell in cells))
    Console(emoji=False).print(table)


def _print_pairwise(scores: dict[str, Score], pairs: dict[tuple[str, str], Score]) -> None:
    """Print the pairwise scores, in as many tables as it takes to fit the terminal."""
    factions = list(scores)
    print("How often each row's faction beat each column's, in percent:")
    name = min(max(len("Faction"), *map(len, factions)), 20)
    cell = max(name, *(len(percent_interval(score)) for score in pairs.values())) + 2
    most = (terminal_width() - name - len(str(len(factions))) - 4) // cell
    for opponents in even_parts(factions, most):
        rows = {
            faction: {other: _pair_cell(pairs.get((faction, other))) for other in opponents}
            for faction in factions
        }
        print_ranking(rows, (score.share_of_points for score in scores.values()))


def _pair_cell(score: Score | None) -> Cell:
    if score is None:
        return [Span("·", "dim")]
    colour = "green" if (score.low or 0) > 0.5 else ""
    rate, interval = Span(f"{100 * score.win_rate:.1f}", colour), percent_interval(score)
    return [rate, Span(interval, "dim")] if interval else [rate]


def _fault_line(fault: Fault) -> Span:
    last_line = fault.message.strip().rpartition("\n")[2]
    return escaped(
        f"  {fault.faction}: {fault.count:,} × {fault.kind}, first in battle "
        f"{fault.series}:{fault.battle} at tick {fault.tick}: {last_line[:300]}"
    )
