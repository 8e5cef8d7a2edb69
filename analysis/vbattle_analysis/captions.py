"""The words around a report's numbers, which the terminal, the picture and the page share."""

from collections.abc import Iterable, Sequence

from vbattle_analysis.report import Curves, Report
from vbattle_analysis.scores import SamplingDesign, Score
from vbattle_schemas.records.results import Outcome


def headline(report: Report) -> str:
    """A phrase on the run and the battles that a report covers."""
    run, scope = report.run, report.scope
    facts = [f"run {run.key}"]
    if report.seed is not None:
        facts.append(f"seed {report.seed}")
    is_ladder = run.contest and run.contest.kind == "ladder"  # It has no end to fall short of.
    if run.status != "finished" and not is_ladder:
        facts.append("stopped early" if run.status == "stopped" else "not finished")
    size = plural(report.battles, "battle")
    if scope.start or scope.stop is not None:
        size += f" (numbers {scope.start:,} to {min(scope.stop or run.battles, run.battles) - 1:,})"
    if scope.series is not None:
        size += f" of series {scope.series}"
    elif run.series > 1:
        played = len({outcome.series for outcome in report.outcomes})
        size += f" in {plural(played, 'pairing')}" if run.contest else f" in {played} series"
    return ", ".join([*facts, size])


def explain_scores(
    scores: Iterable[Score], design: SamplingDesign, outcomes: Iterable[Outcome]
) -> list[str]:
    """Sentences on how these scores' intervals were made from the outcomes."""
    methods = {score.method for score in scores}
    notes = []
    if "t" in methods:
        series = len({outcome.series for outcome in outcomes})
        notes.append(
            f"Where a learner takes part, intervals are t-intervals across {series} series."
        )
    if "wilson" in methods:
        which = "Other intervals" if "t" in methods else "Intervals"
        trial = ", with each side-swapped meeting as one trial" if design.swapped else ""
        notes.append(f"{which} are Wilson's{trial}.")
    if None in methods:
        notes.append(
            "A learner's battles depend on each other, so one series gives no interval. "
            "Count several, as from --series 10."
        )
    return notes


def explain_curves(runs: Sequence[Curves]) -> str:
    """The caption of a chart of learning curves."""
    sizes = " or ".join(f"{size:,}" for size in sorted({curves.bucket for curves in runs}))
    methods = {
        score.method for curves in runs for points in curves.points.values() for _, score in points
    }
    caption = f"Each point covers {sizes} battles of each series."
    if methods != {None}:
        caption += f" Bands are 95% intervals{' across series' if 't' in methods else ''}."
    if None in methods:
        caption += " A learner needs several series for a band."
    return caption


def percent_interval(score: Score) -> str:
    """A score's interval in percent, such as "41.2–60.3", or "" if it has none."""
    if score.low is None or score.high is None:
        return ""
    return f"{100 * score.low:.1f}–{100 * score.high:.1f}"


def plural(count: int, noun: str) -> str:
    """A count with its noun, such as "1,000 battles"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
