"""Learning curves as a picture."""

import math
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vbattle_analysis.captions import explain_curves
from vbattle_analysis.report import Curves
from vbattle_analysis.scores import Score
from vbattle_schemas.atomic_write import writing_output
from vbattle_schemas.errors import InputError, require
from vbattle_schemas.reading import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

SUFFIXES = (".png", ".svg", ".pdf")
MOST_PANELS = 12

# Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333")
_DASHES = ("-", "--", ":", "-.")
GREY = "#666666"
STYLE: Any = {
    "axes.axisbelow": True,
    "axes.edgecolor": "#bbbbbb",
    "axes.grid": True,
    "axes.grid.axis": "y",
    "axes.labelcolor": GREY,
    "axes.spines.left": False,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "figure.constrained_layout.h_pad": 0.1,
    "figure.constrained_layout.w_pad": 0.1,
    "font.size": 10,
    "grid.color": "#e8e8e8",
    "text.parse_math": False,  # A $ in a name is only a $.
    "xtick.color": GREY,
    "ytick.color": GREY,
    "ytick.left": False,
}

_Points = list[tuple[float, Score]]


def save_curves(runs: Sequence[Curves], path: Path) -> None:
    """Write learning curves as a .png, .svg or .pdf file.

    One run's factions share a panel. Several runs are overlaid, in a panel for each faction.
    """
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"{path}: a picture's name ends in {', '.join(SUFFIXES)}")
    if not any(curves.points for curves in runs):
        raise InputError("there are no battles to draw")
    with require("matplotlib", "plot").rc_context(STYLE):
        figure = _one_run(runs[0]) if len(runs) == 1 else _several_runs(runs)
        figure.supxlabel(explain_curves(runs), x=0.01, ha="left", size=8.5, color=GREY)
        with writing_output(path) as temporary:
            figure.savefig(temporary, dpi=160, format=path.suffix[1:].lower())


def _one_run(curves: Curves) -> "Figure":
    figure = titled_figure(f"{curves.run.name} (run {curves.run.key})", 9, 5.2)
    axes = figure.subplots()
    lines = {name: _draw(axes, points, i) for i, (name, points) in enumerate(curves.points.items())}
    _format_axes(axes)
    axes.set(xlabel="Battle", ylabel="Battles won")
    # In the order in which the lines end, so that the eye can go straight across.
    names = sorted(lines, key=lambda name: -curves.points[name][-1][1].win_rate)[:20]
    axes.legend(
        [lines[name] for name in names],
        [short_label(name) for name in names],
        loc="center left",
        bbox_to_anchor=(1, 0.5),
        frameon=False,
    )
    return figure


def _several_runs(runs: Sequence[Curves]) -> "Figure":
    all_factions = list(dict.fromkeys(name for curves in runs for name in curves.points))
    factions = all_factions[:MOST_PANELS]
    columns = 2 if len(factions) in (2, 4) else min(len(factions), 3)
    rows = math.ceil(len(factions) / columns)
    which = "each faction" if factions == all_factions else f"the first {MOST_PANELS} factions"
    figure = titled_figure(f"Battles won by {which}", 10.5, 1.6 + 2.8 * rows)
    lines, first = {}, None
    for place, faction in enumerate(factions):
        axes = figure.add_subplot(rows, columns, place + 1, sharex=first, sharey=first)
        first = first or axes
        axes.set_title(short_label(faction), loc="left", size=11)
        if place + columns >= len(factions):
            axes.set_xlabel("Battle")
        for index, curves in enumerate(runs):
            if faction in curves.points:
                lines[index] = _draw(axes, curves.points[faction], index)
    for axes in figure.axes:
        _format_axes(axes)
    names = Counter(curves.run.name for curves in runs)
    labels = [
        short_label(curves.run.name)
        + (f" ({curves.run.key})" if names[curves.run.name] > 1 else "")
        for curves in runs
    ]
    drawn = sorted(lines)
    figure.legend(
        [lines[index] for index in drawn],
        [labels[index] for index in drawn],
        loc="outside right center",
        frameon=False,
    )
    return figure


def titled_figure(title: str, width: float, height: float) -> "Figure":
    from matplotlib.figure import Figure

    figure = Figure((width, height), layout="constrained")
    figure.suptitle(printable(title), x=0.01, ha="left", size=13, weight="bold")
    return figure


def _draw(axes: "Axes", points: _Points, index: int) -> Any:
    cycle, place = divmod(index, len(COLOURS))
    battles = [battle for battle, _ in points]
    lows = [math.nan if score.low is None else score.low for _, score in points]
    highs = [math.nan if score.high is None else score.high for _, score in points]
    axes.fill_between(battles, lows, highs, color=COLOURS[place], alpha=0.16, linewidth=0)
    return axes.plot(
        battles,
        [score.win_rate for _, score in points],
        color=COLOURS[place],
        linestyle=_DASHES[cycle % len(_DASHES)],
        linewidth=1.7,
        marker="o" if len(points) < 12 else "",
        markersize=4,
    )[0]


def _format_axes(axes: "Axes") -> None:
    from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter

    low, high = axes.get_ylim()
    axes.set_ylim(max(low, -0.01), min(high, 1.01))
    axes.margins(x=0.01)
    axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10], integer=True))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.yaxis.set_major_locator(MaxNLocator(7, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0 if high - low > 0.07 else None))


def short_label(name: str) -> str:
    """A name made printable, and cut to 30 characters."""
    name = printable(name)
    return name if len(name) <= 30 else f"{name[:29]}…"
