"""Results as tables in a terminal."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from vbattle_analysis.captions import explain_scores, headline, percent_interval
from vbattle_analysis.layout import even_parts
from vbattle_analysis.ratings import Rating, explain
from vbattle_analysis.report import Report
from vbattle_analysis.review.terminal import print_review
from vbattle_analysis.scores import SamplingDesign, Score, pairwise, places, standings
from vbattle_schemas.reading import printable
from vbattle_schemas.records.matches import MatchTotals
from vbattle_schemas.records.results import Fault, Outcome, Run


def print_report(report: Report, console: Console | None = None) -> None:
    """Print a report's standings, ratings, review and faults."""
    console = console or Console()
    run, ratings = report.run, report.ratings
    console.print(_text(run.name, "bold") + _text(f": {headline(report)}"), soft_wrap=True)
    print_standings(report.outcomes, run, console=console, matches=report.matches)
    if ratings:
        console.print(_ratings_table(ratings))
        console.print(_text(" ".join(explain(ratings, report.anchor)), "dim"))
    if report.review:
        print_review(report.review, console)
    print_faults(report.faults, console)


def print_standings(
    outcomes: Iterable[Outcome],
    run: Run,
    faults: Sequence[Fault] = (),
    console: Console | None = None,
    matches: Mapping[str, MatchTotals] | None = None,
) -> None:
    """Print the standings, the pairwise table if over two factions played, and any faults."""
    console = console or Console()
    outcomes, design = list(outcomes), SamplingDesign.of(run)
    scores = standings(outcomes, design)
    if not scores:
        console.print("There are no battles to count.")
        return
    pairs = pairwise(outcomes, design) if len(scores) > 2 else {}
    if matches:
        console.print(f"Matches of {run.rounds} rounds:", highlight=False)
        console.print(_matches_table(matches))
        console.print("The same rounds, as single battles:")
    console.print(_standings_table(scores))
    if pairs:
        _print_pairwise(console, scores, pairs)
    series = len({outcome.series for outcome in outcomes})
    for note in explain_scores([*scores.values(), *pairs.values()], design, series):
        console.print(_text(note, "dim"))
    print_faults(faults, console)


def print_faults(faults: Sequence[Fault], console: Console) -> None:
    """Print a line for each kind of fault, or nothing if there are none."""
    if faults:
        console.print(_text(""), _text("Faults in the whole run", "bold red"), sep="\n")
        for fault in faults:
            console.print(_fault_line(fault), soft_wrap=True)


def print_runs(runs: Iterable[dict[str, Any]], console: Console | None = None) -> None:
    """Print the rows of `report.list_runs` as a table."""
    table = Table("Run", "Name", "Started", "Status", box=box.SIMPLE_HEAD, pad_edge=False)
    table.add_column("Battles", justify="right")
    for run in runs:
        started = f"{datetime.fromisoformat(run['started']).astimezone():%Y-%m-%d %H:%M}"
        cells = run["run"], run["name"], started, run["status"], f"{run['battles']:,}"
        table.add_row(*map(_text, cells))
    (console or Console()).print(table)


def _matches_table(matches: Mapping[str, MatchTotals]) -> Table:
    table = _table("Won", "Lost", "Drawn", "Damage", "Score")
    for faction, place in _places(matches).items():
        record = matches[faction]
        counts = record.matches_won, record.matches_lost, record.matches_drawn, record.damage
        score = Text(f"{record.score:,.1f}", "bold")
        table.add_row(place, _text(faction), *(f"{n:,}" for n in counts), score)
    return table


def _places(ranked: Mapping[str, Score | MatchTotals]) -> dict[str, str]:
    return dict(zip(ranked, map(str, places(each.merit for each in ranked.values())), strict=True))


def _standings_table(scores: dict[str, Score]) -> Table:
    table = _table("Battles", "Wins", "Losses", "Draws", "Points", "Won", "95% interval")
    for faction, place in _places(scores).items():
        score = scores[faction]
        counts = (f"{n:,}" for n in (score.battles, score.wins, score.losses, score.draws))
        points, won = Text(f"{score.share_of_points:.1%}", "bold"), f"{score.win_rate:.1%}"
        interval = percent_interval(score) or "none"
        table.add_row(place, _text(faction), *counts, points, won, interval)
    return table


def _ratings_table(ratings: dict[str, Rating]) -> Table:
    has_groups = any(rating.group for rating in ratings.values())
    table = _table("Elo", "95% interval", *["Group"] * has_groups)
    ranks = places((rating.group, round(rating.elo, 6)) for rating in ratings.values())
    for place, (faction, rating) in zip(ranks, ratings.items(), strict=True):
        elo = Text(f"{rating.elo:+z.0f}", "bold")
        table.add_row(
            str(place), _text(faction), elo, rating.interval, *[f"{rating.group}"] * has_groups
        )
    return table


def _print_pairwise(
    console: Console, scores: dict[str, Score], pairs: dict[tuple[str, str], Score]
) -> None:
    """Print the pairwise scores, in as many tables as it takes to fit the terminal."""
    factions = list(scores)
    console.print("How often each row's faction beat each column's, in percent:", highlight=False)
    name = min(max(len("Faction"), *map(len, factions)), 20)
    cell = max(name, *(len(percent_interval(score)) for score in pairs.values())) + 2
    most = (console.width - name - len(str(len(factions))) - 4) // cell
    for opponents in even_parts(factions, most):
        table = _table(*opponents)
        for faction, place in _places(scores).items():
            cells = (_pair_cell(pairs.get((faction, opponent))) for opponent in opponents)
            table.add_row(place, _text(faction), *cells)
        console.print(table)


def _pair_cell(score: Score | None) -> Text:
    if score is None:
        return Text("·", "dim")
    colour = "green" if (score.low or 0) > 0.5 else ""
    cell = Text.assemble((f"{100 * score.win_rate:.1f}", colour))
    if interval := percent_interval(score):
        cell.append(f"\n{interval}", "dim")
    return cell


def _fault_line(fault: Fault) -> Text:
    last_line = fault.message.strip().rpartition("\n")[2]
    return _text(
        f"  {fault.faction}: {fault.count:,} × {fault.kind}, first in battle "
        f"{fault.series}:{fault.battle} at tick {fault.tick}: {last_line[:300]}"
    )


def _table(*headers: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    table.add_column("", justify="right", style="dim", no_wrap=True)
    table.add_column("Faction", overflow="fold")
    for header in headers:
        table.add_column(_text(header), justify="right", overflow="fold")
    return table


def _text(words: str, style: str = "") -> Text:
    return Text.assemble((printable(words), style))
