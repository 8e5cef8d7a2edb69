"""The after-action review, in a terminal."""

from collections.abc import Iterator

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from vbattle_analysis.effects_terminal import print_effects
from vbattle_analysis.layout import even_parts
from vbattle_analysis.review import text as words
from vbattle_analysis.review.summary import PhaseReview, PlanReview, Review, SideReview
from vbattle_schemas.reading import printable

_OUTCOME_STYLES = {"done": "green", "failed": "bold red", None: "dim"}


def print_review(review: Review) -> None:
    """Print each side's plans and losses, in tables that fit the terminal's width."""
    console = Console(emoji=False)
    console.print(_lines(("", ""), (words.review_title(review), "bold")))
    for side in review.sides:
        console.print(_lines(("", ""), (words.side_title(side, review.ticks), "bold underline")))
        for plan in side.plans:
            title = Text.assemble((printable(words.plan_title(plan, side)), "bold"))
            console.print(title + (f": {printable(plan.cause)}" if plan.cause else ""))
            if plan.phases:
                console.print(*_matrices(plan, console.width))
        console.print(*_losses(side, console.width))
    if review.effects:
        print_effects(review.effects, in_review=True)


def _matrices(plan: PlanReview, width: int) -> Iterator[Table]:
    names = words.units_of(plan)
    for units in even_parts(list(names), (width - 22) // 11):
        table = _table("Phase and signal")
        for unit in units:
            table.add_column(_lines((names[unit], "")), overflow="fold")
        for number, phase in enumerate(plan.phases, 1):
            heading = _lines(
                (f"{plan.number}.{number} {phase.name}", "bold"),
                *[(phase.signal, "italic")] * bool(phase.signal),
                (words.phase_times(phase), "dim"),
            )
            style = "dim" if phase.started is None else ""
            table.add_row(heading, *(_tasks(phase, unit) for unit in units), style=style)
        yield table


def _tasks(phase: PhaseReview, unit: int | str) -> Text:
    lines = []
    for label, status, outcome in words.tasks_of(phase, unit):
        lines += [(label, ""), (status, _OUTCOME_STYLES[outcome])]
    return _lines(*(line for line in lines if line[0]))


def _losses(side: SideReview, width: int) -> Iterator[Table]:
    cell = max([4, *(len(f"{period.ended}") for period in side.periods)]) + 2
    has_phases = any(period.plan for period in side.periods)
    for part in even_parts(range(len(side.periods)), (width - 36) // cell):
        table = _table("Losses in phase\nup to tick" if has_phases else "Losses up to tick")
        table.add_column("Dead", justify="right", no_wrap=True)
        for period in (side.periods[index] for index in part):
            number = f"{words.period_number(period) if period.phase else 'none'}\n"
            table.add_column(f"{number * has_phases}{period.ended}", justify="right", no_wrap=True)
        for unit in side.losses:
            name = _lines(("  " * unit.depth + unit.name, ""))
            cells = (_loss_cell(unit.by_period[index]) for index in part)
            table.add_row(name, f"{unit.lost:,} of {unit.warriors:,}", *cells)
        cells = (_loss_cell(side.enemy_losses[index]) for index in part)
        table.add_row("its enemies", f"{sum(side.enemy_losses):,}", *cells, style="dim")
        yield table


def _loss_cell(lost: int) -> str:
    return f"{lost:,}" if lost else "·"


def _table(corner: str) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    table.add_column(corner, overflow="fold", min_width=13)
    return table


def _lines(*lines: tuple[str, str]) -> Text:
    return Text("\n").join(Text.assemble((printable(text), style)) for text, style in lines)
