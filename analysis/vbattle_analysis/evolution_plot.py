"""The chart of an evolution's fitness, and of its champion's held-out results."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vbattle_analysis.plots import COLOURS, GREY, STYLE, short_label, titled_figure
from vbattle_schemas.atomic_write import replacing
from vbattle_schemas.errors import require
from vbattle_schemas.files.evolution import Generation

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MOST_OPPONENTS = 12
_LEGEND: Any = {"loc": "lower left", "bbox_to_anchor": (0, 1), "frameon": False, "ncols": 2}


def save_evolution(
    title: str,
    fitness: str,
    history: Sequence[Generation],
    judged: Sequence[Mapping[str, Any]],
    path: Path,
) -> None:
    """Write the chart as a PNG. `fitness` names the measure, and `judged` may be empty."""
    with require("matplotlib", "plot").rc_context(STYLE):
        figure = titled_figure(title[:100], 10.5, 4.6)
        if judged:
            fitness_axes, held_out_axes = figure.subplots(1, 2, width_ratios=(3, 2))
            _draw_held_out(held_out_axes, judged[-_MOST_OPPONENTS:])
        else:
            fitness_axes = figure.subplots()
        _draw_fitness(fitness_axes, history, fitness)
        with replacing(path) as temporary:
            figure.savefig(temporary, dpi=160, format="png")


def _draw_fitness(axes: "Axes", history: Sequence[Generation], fitness: str) -> None:
    from matplotlib.ticker import MaxNLocator

    numbers = range(1, len(history) + 1)
    is_anytime = history[0].fast_mean is not None
    marker = "o" if len(history) == 1 else ""
    for name, colour in (("best", COLOURS[0]), ("mean", COLOURS[2])):
        values = [getattr(each, name) for each in history]
        label = f"{name}, corrected" if is_anytime else name
        axes.plot(numbers, values, color=colour, marker=marker, label=label)
    if is_anytime:
        fast = [each.fast_mean or 0 for each in history]
        axes.plot(numbers, fast, color=GREY, linestyle=":", label="mean on the fast scenario")
        tried = [number for number in numbers if history[number - 1].trials]
        means = [history[number - 1].mean for number in tried]
        axes.plot(tried, means, "o", color=COLOURS[2], label="mean on the true scenario")
    axes.set(xlabel="Generation", ylabel=f"Fitness ({short_label(fitness)})")
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10], integer=True))
    axes.legend(**_LEGEND)


def _draw_held_out(axes: "Axes", judged: Sequence[Mapping[str, Any]]) -> None:
    from matplotlib.ticker import PercentFormatter

    for who, colour, shift in (("start", GREY, -0.12), ("champion", COLOURS[1], 0.12)):
        rows = [each[who] for each in judged]
        axes.errorbar(
            [row["win_rate"] for row in rows],
            [place + shift for place in range(len(rows))],
            xerr=[
                [row["win_rate"] - row["low"] for row in rows],
                [row["high"] - row["win_rate"] for row in rows],
            ],
            fmt="o",
            markersize=5,
            color=colour,
            label=who,
        )
    names = [
        short_label(each["opponent"]) + ("\n(in training)" if each["trained"] else "")
        for each in judged
    ]
    axes.set_yticks(range(len(judged)), names)
    axes.set(xlim=(-0.03, 1.03), ylim=(len(judged) - 0.5, -0.5))
    axes.set_xlabel("Won on held-out seeds, with 95% intervals")
    axes.xaxis.set_major_formatter(PercentFormatter(1))
    axes.grid(axis="x", visible=True)
    axes.grid(axis="y", visible=False)
    axes.legend(**_LEGEND)
