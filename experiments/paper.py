"""The experiment of the vBattle paper (Peña, Ossowski and Peña, 2009), beside its own tables.

The paper gives no profiles or learning rates. Those of the bundled `paper` tournament are fitted to
its tables by fit_paper.py, on seeds from 1000 up: see paper.md.
"""

import json
import subprocess
import sys
import tempfile
from argparse import Namespace
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Any

from reporting import Claim, Findings, Heading, Measure, Parser, plain, report

LEARNERS = ("TERSQ", "PHC", "WoLF")
NAMES = [f"{learner}-{profile}" for profile in "AB" for learner in LEARNERS]
PAIRS = list(combinations(NAMES, 2))
QUOTA_FIXED = 120_000
"""The battle from which TERSQ keeps its best quota, and at which Table II starts."""
QUICK_BATTLES = 1000

Table = dict[tuple[str, str], float]
"""Of the battles between two characters that one of them won, the percentage won by the first."""


def table_from(*percentages: float) -> Table:
    """A table from the cells below the paper's diagonal, column by column."""
    cells = dict(zip(PAIRS, percentages, strict=True))
    return cells | {(loser, winner): 100 - share for (winner, loser), share in cells.items()}


# fmt: off
PUBLISHED = (
    table_from(49.44, 49.56, 55.39, 60.68, 61.62,
               49.82, 63.51, 65.09, 66.68,
               64.13, 65.43, 66.87,
               46.06, 46.98,
               50.58),
    table_from(62.62, 63.48, 47.77, 66.04, 66.95,
               50.53, 50.93, 58.38, 59.48,
               50.09, 57.07, 58.42,
               48.29, 51.29,
               51.02),
)
# fmt: on
TITLES = ("Table I", "Table II")


def vbattle_json(*arguments: object) -> Any:
    """What a `vbattle` command prints with `--json`."""
    command = [sys.executable, "-m", "vbattle", *map(str, arguments), "--json"]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if done.returncode:
        raise SystemExit(done.returncode)
    return json.loads(done.stdout)


def measure(
    tournament: str | Path, *flags: object, quick: bool = False, figure: Path | None = None
) -> list[Any]:
    """Run the tournament, and return the reports behind Tables I and II."""
    size = ("--battles", QUICK_BATTLES, "--set", "replays=0") if quick else ()
    late = ("--from", QUICK_BATTLES // 2 if quick else QUOTA_FIXED)
    plot = ("--plot", figure, "--bucket", 2000) if figure else ()
    with tempfile.TemporaryDirectory() as folder:
        db = ("--db", Path(folder, "paper.db"))
        vbattle_json("run", tournament, *db, *flags, *size)
        return [vbattle_json("report", *db, *plot), vbattle_json("report", *db, *late)]


def table_of(results: Any) -> Table:
    """A report's table. Draws are left out, since the paper's opposite cells add up to 100."""
    return {
        (pair["faction"], pair["opponent"]): 100 * pair["wins"] / (pair["wins"] + pair["losses"])
        for pair in results["pairwise"]
    }


def overall(table: Table, name: str) -> float:
    """The mean of a character's cells."""
    return fmean(table[name, other] for other in NAMES if other != name)


def error(ours: Table, theirs: Table) -> float:
    """The mean absolute difference between two tables' cells, in points."""
    return fmean(abs(ours[pair] - theirs[pair]) for pair in PAIRS)


def lead(table: Table, leaders: list[str], others: list[str]) -> float:
    """The narrowest lead in overall wins of any leader over any other, within a profile."""
    return min(
        overall(table, f"{leader}-{profile}") - overall(table, f"{other}-{profile}")
        for profile in "AB"
        for leader in leaders
        for other in others
    )


def claims(whole: Table, late: Table) -> list[Claim]:
    """The paper's findings, and the closeness of the fit, tested on our Tables I and II."""
    weakest_a = min(whole[f"{learner}-A", f"{learner}-B"] for learner in LEARNERS)
    late_lead = lead(late, ["TERSQ"], ["PHC", "WoLF"])
    climbers_lead = lead(whole, ["PHC", "WoLF"], ["TERSQ"])
    mean_error = fmean(map(error, (whole, late), PUBLISHED))
    found = [
        ("A beats B under every learner (lowest win rate, %)", weakest_a, weakest_a > 50),
        ("TERSQ leads each profile once its quota is fixed (points)", late_lead, late_lead > 0),
        ("PHC and WoLF are ahead of TERSQ overall (points)", climbers_lead, climbers_lead > 0),
        ("The mean error over both tables' cells is under 3 points", mean_error, mean_error < 3),
    ]
    return list(map(Claim._make, found))


def beside(ours: float, theirs: float) -> Measure:
    return Measure(f"{ours:.1f} ({theirs:.1f})", ours)


def tables(options: Namespace) -> Findings:
    flags = ("--seed", options.seed, "--series", options.series, "--jobs", options.jobs)
    reports = measure("paper", *flags, quick=options.quick, figure=options.figure)
    measured = list(map(table_of, reports))
    for title, ours, theirs in zip(TITLES, measured, PUBLISHED, strict=True):
        yield Heading([f"{title}: % won by the column (and in the paper)", *NAMES])
        for row in NAMES:
            yield row, *(beside(ours[n, row], theirs[n, row]) if n != row else "" for n in NAMES)
        yield "Wins", *(beside(overall(ours, name), overall(theirs, name)) for name in NAMES)
    yield Heading(["Fitted to the paper's tables", "Mean error", "Draws, left out"])
    for title, results, theirs in zip(TITLES, reports, PUBLISHED, strict=True):
        draws = sum(standing["draws"] for standing in results["standings"]) / 2 / results["battles"]
        yield title, plain(error(table_of(results), theirs), ".2f"), plain(draws)
    yield from claims(*measured)


def main(argv: list[str] | None = None) -> None:
    parser = Parser(__doc__, tables)
    parser.add_size("series", 10, quick=1, help="series of 200,000 battles")
    parser.add_argument("--jobs", type=int, default=1, help="processes to play in")
    parser.add_argument("--figure", type=Path, default="paper.png", help="where to draw Figure 4")
    report(parser.parse(argv))


if __name__ == "__main__":
    main()
