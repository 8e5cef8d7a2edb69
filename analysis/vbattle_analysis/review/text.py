"""The words of an after-action review, which the terminal and the page share."""

from collections.abc import Iterator
from math import inf

from vbattle_analysis.review.summary import (
    Period,
    PhaseReview,
    PlanReview,
    Review,
    SideReview,
)


def review_title(review: Review) -> str:
    return f"After-action review of battle {review.series}:{review.number}"


def side_title(side: SideReview, ticks: int) -> str:
    ending = {"win": "won", "loss": "lost", "draw": "drew"}[side.result]
    whole = side.losses[0]
    return (
        f"{side.faction} {ending} at tick {ticks:,}, with {whole.lost:,} of {whole.warriors:,} dead"
    )


def plan_title(plan: PlanReview, side: SideReview) -> str:
    owner = "" if plan.commander == side.losses[0].unit else f" of {plan.name}"
    kind = "" if plan.phases else " (a fall-back, with no phases)"
    return f"Plan {plan.number}{owner}, at tick {plan.made:,}{kind}"


def units_of(plan: PlanReview) -> dict[int | str, str]:
    """The name of each unit that has a task in the plan, with the groups last."""
    tasks = [task for phase in plan.phases for task in phase.tasks]
    tasks.sort(key=lambda task: task.unit if isinstance(task.unit, int) else inf)
    return {task.unit: task.name for task in tasks}


def phase_times(phase: PhaseReview) -> str:
    return "never started" if phase.started is None else f"ticks {phase.started}–{phase.ended}"


def tasks_of(phase: PhaseReview, unit: int | str) -> Iterator[tuple[str, str, str | None]]:
    """The label, status and outcome of each of a unit's tasks in a phase."""
    for task in phase.tasks:
        if task.unit == unit:
            if task.outcome:
                status = task.outcome if task.ended is None else f"{task.outcome} at {task.ended}"
            else:
                status = "" if phase.started is None else "unfinished"
            yield f"{task.verb}: {task.place}" if task.place else task.verb, status, task.outcome


def period_number(period: Period) -> str:
    """A period's label, such as 2.1 for the second plan's first phase."""
    return ".".join(str(number) for number in (period.plan, period.phase) if number)
