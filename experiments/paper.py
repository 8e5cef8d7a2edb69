"""The experiment of the vBattle paper (Peña, Ossowski and Peña, 2009), beside its own tables.

Run `python experiments/paper.py`. The paper gives no profiles or learning rates: those of the
bundled `paper` tournament are fitted by fit_paper.py, on seeds from 1000 up.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from itertools import combinations
from pathlib import Path
from statistics import fmean
from typing import Any

from reporting import Claim, print_claims

LEARNERS = ("TERSQ", "PHC", "WoLF")
NAMES = [f"{learner}-{profile}" for profile in "AB" for learner in LEARNERS]
PAIRS = list(combinations(NAMES, 2))
QUOTA_FIXED = 120_000

Table = dict[tuple[str, str], float]
"""Of the battles between two characters that one of them won, the percentage won by the first."""


def table_from(*percentages: float) -> Table:
    """From the cells below the paper's diagonal, column by column."""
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
TITLES = ("Table I: all battles", f"Table II: battles from {QUOTA_FIXED:,} on")


def vbattle(*arguments: object) -> Any:
    """What a `vbattle` command prints with `--json`."""
    command = [sys.executable, "-m", "vbattle", *map(str, arguments), "--json"]
    done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if done.returncode:
        raise SystemExit(done.returncode)
    return json.loads(done.stdout)


def measure(tournament: str | Path, *options: object, figure: Path | None = None) -> list[Any]:
    """Run the tournament, and return the reports behind Tables I and II."""
    with tempfile.TemporaryDirectory() as folder:
        db = ("--db", Path(folder, "paper.db"))
        vbattle("run", tournament, *db, *options)
        plot = ("--plot", figure, "--bucket", 2000) if figure else ()
        return [vbattle("report", *db, *plot), vbattle("report", *db, "--from", QUOTA_FIXED)]


def table_of(report: Any) -> Table:
    """Draws are left out, since the paper's opposite cells add up to 100."""
    return {
        (pair["faction"], pair["opponent"]): 100 * pair["wins"] / (pair["wins"] + pair["losses"])
        for pair in report["pairwise"]
    }


def overall(table: Table, name: str) -> float:
    return fmean(table[name, other] for other in NAMES if other != name)


def error(ours: Table, theirs: Table) -> float:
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


def print_table(title: str, report: Any, theirs: Table) -> None:
    ours = table_of(report)
    print(f"{title}. The column's wins against the row, in percent: ours (the paper's).\n")
    print(" " * 8 + "".join(f"{name:>14}" for name in NAMES))
    for row in NAMES:
        cells = [
            "" if row == name else f"{ours[name, row]:.1f} ({theirs[name, row]:.1f})"
            for name in NAMES
        ]
        print(f"{row:8}" + "".join(f"{cell:>14}" for cell in cells).rstrip())
    wins = [f"{overall(ours, name):.1f} ({overall(theirs, name):.1f})" for name in NAMES]
    print(f"{'Wins':8}" + "".join(f"{cell:>14}" for cell in wins))
    draws = sum(standing["draws"] for standing in report["standings"]) / 2 / report["battles"]
    print(f"\nMean error: {error(ours, theirs):.2f} points. Draws, left out: {draws:.1%}.\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--series", type=int, default=10)
    parser.add_argument("--jobs", type=int, default=1)
    parser.add_argument("--figure", type=Path, default="paper.png", help="where to draw Figure 4")
    parser.add_argument("--json", action="store_true", help="print only the claims")
    given = parser.parse_args()
    options = ("--seed", given.seed, "--series", given.series, "--jobs", given.jobs)
    reports = measure("paper", *options, figure=given.figure)
    found = claims(*map(table_of, reports))
    if given.json:
        print_claims(found, as_json=True)
        return
    for title, report, theirs in zip(TITLES, reports, PUBLISHED, strict=True):
        print_table(title, report, theirs)
    print_claims(found, as_json=False)
    print("\nThe profiles and learning rates are fitted to these tables: see experiments/paper.md.")


if __name__ == "__main__":
    main()
