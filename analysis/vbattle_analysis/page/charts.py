"""Charts that stretch with the page: only their lines are SVG, so their text keeps its size."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from xml.etree.ElementTree import Element

from vbattle_analysis.layout import round_step
from vbattle_analysis.page.markup import tag
from vbattle_analysis.plots import COLOURS
from vbattle_analysis.ratings import Rating
from vbattle_analysis.report import Curves
from vbattle_analysis.scores import Score

_DASHES = ("none", "7 4", "2 3")
MOST_LINES = len(COLOURS) * len(_DASHES)


def curve_chart(curves: Curves, factions: list[str], first: int, stop: int) -> Element:
    """A chart of each of these factions' share of wins, from battle `first` to `stop`."""
    lines, keys = [], []
    for index, faction in enumerate(factions):
        cycle, place = divmod(index, len(COLOURS))
        stroke = {"color": COLOURS[place], "stroke_dasharray": _DASHES[cycle]}
        points = [(100 * (x - first) / (stop - first), s) for x, s in curves.points[faction]]
        line = _path("line", ((x, score.win_rate) for x, score in points))
        lines.append(tag("g", tag("title", faction), *_bands(points), line, **stroke))
        swatch = tag("svg", tag("path.line", d="M0 5H22", **stroke), viewBox="0 0 22 10")
        keys.append(tag("li", swatch, faction))
    grid = (_path("grid", [(0, share / 4), (100, share / 4)]) for share in range(5))
    drawing = tag(
        "svg",
        *grid,
        *lines,
        viewBox="0 0 100 100",
        preserveAspectRatio="none",
        role="img",
        aria_label="Each faction's share of wins, as the battles go by",
    )
    heights = tag("div.heights", *(tag("span", f"{share}%") for share in range(100, -1, -25)))
    step = round_step((stop - first) / 4)
    ticks = (
        tag("span", f"{battle:,}", style=f"left:{(battle - first) / (stop - first):.2%}")
        for battle in range(-(-first // step) * step, stop + 1, step)
    )
    chart = tag("div.chart", heights, drawing, tag("div.ticks", *ticks), tag("div.axis", "Battle"))
    return tag("figure", tag("ul.legend", *keys), chart)


def rating_bars(ratings: Mapping[str, Rating]) -> dict[str, Element]:
    """A dot on a bar for each rating and its interval, on one scale. An open end runs off it."""
    ends = [e for r in ratings.values() for e in (0, r.elo, r.low, r.high) if e is not None]
    margin = max(max(ends) - min(ends), 1) * 0.08
    least, most = min(ends) - margin, max(ends) + margin

    def place(elo: float) -> float:
        return (elo - least) / (most - least)

    bars = {}
    for faction, rating in ratings.items():
        left = 0 if rating.low is None else place(rating.low)
        right = 1 if rating.high is None else place(rating.high)
        has_interval = rating.low is not None or rating.high is not None
        bars[faction] = tag(
            "div.range",
            tag("u", style=f"left:{place(0):.1%}"),
            tag("i", style=f"left:{left:.1%};right:{1 - right:.1%}") if has_interval else None,
            tag("b", style=f"left:{place(rating.elo):.1%}"),
        )
    return bars


def meter(text: str, share: float, mark: float | None = None) -> Element:
    """A figure beside a bar, with a tick at what was expected."""
    tick = None if mark is None else tag("u", style=f"left:{mark:.1%}")
    return tag("span.meter", text, tag("span", tag("i", style=f"width:{share:.1%}"), tick))


def _bands(points: list[tuple[float, Score]]) -> Iterable[Element]:
    for has_interval, adjacent in groupby(points, lambda point: point[1].method is not None):
        if has_interval:
            ends = [((x, score.low or 0), (x, score.high or 0)) for x, score in adjacent]
            yield _path("band", [low for low, _ in ends] + [high for _, high in reversed(ends)])


def _path(kind: str, points: Iterable[tuple[float, float]]) -> Element:
    steps = [f"{x:.2f} {100 - 100 * share:.2f}" for x, share in points]
    return tag(f"path.{kind}", d=f"M{steps[0]}L{' '.join(steps)}")  # A lone point is a dot.
