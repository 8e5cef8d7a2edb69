"""A contest's standings and grades, as a line of progress, a table, CSV and JSON."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import astuple, dataclass, fields
from io import StringIO

from vbattle_analysis.csv_safety import write_csv
from vbattle_analysis.outcome_counts import OutcomeCounts
from vbattle_analysis.ratings import Rating, ratings
from vbattle_analysis.scores import INDEPENDENT, SamplingDesign, Score, standings
from vbattle_contest.folder import Contest, Entrant
from vbattle_contest.grading.round_files import Remarks, RoundFiles
from vbattle_contest.pairing import Pairing
from vbattle_schemas.files.contests import Submission
from vbattle_schemas.records.results import Outcome, Run


@dataclass
class Grade:
    """One entrant's row in the grades. Only those who played have a rank and a score."""

    rank: int | None
    name: str
    login: str
    status: str
    """`graded`, `forfeited` if it forfeited every battle, `skipped` or `missing`."""
    score: float | None = None
    """The entrant's fraction of the points, with a draw as half a win."""
    wins: int = 0
    losses: int = 0
    draws: int = 0
    sha256: str | None = None
    image: str | None = None
    student_id: str | None = None
    email: str | None = None
    source: str = ""
    late: str = ""
    forfeits: int = 0
    reason: str = ""
    elo: float | None = None
    elo_low: float | None = None
    elo_high: float | None = None

    def set_results(self, score: Score, rating: Rating) -> None:
        self.wins, self.losses, self.draws = score.wins, score.losses, score.draws
        self.score = round(score.share_of_points, 6)
        self.elo, self.elo_low, self.elo_high = rating.elo, rating.low, rating.high


def grades(
    entrants: Iterable[Entrant],
    submissions: Iterable[Submission],
    outcomes: Collection[Outcome],
    remarks: Mapping[str, Remarks] = {},
    design: SamplingDesign = INDEPENDENT,
) -> list[Grade]:
    """Return a row for each entrant, the best first. Equal scores share a rank."""
    rows = {
        each.login: Grade(
            None, each.name, each.login, "missing", student_id=each.student_id, email=each.email
        )
        for each in entrants
    }
    for submission in submissions:
        row = rows[submission.name]
        row.status = "skipped" if submission.skipped else "graded"
        row.sha256, row.image = submission.sha256, submission.image
    scores, rated = standings(outcomes), ratings([(outcomes, design)])
    shares = {login: s.share_of_points for login, s in scores.items()}
    for login, score in scores.items():
        row = rows[login]
        row.set_results(score, rated[login])
        row.rank = 1 + sum(share > shares[login] for share in shares.values())
    for login, each in remarks.items():
        row = rows[login]
        row.source, row.late = each.source, "late" if each.is_late else ""
        row.forfeits, row.reason = each.forfeits, each.reason
        if each.forfeits and each.forfeits == row.wins + row.losses + row.draws:
            row.status = "forfeited"
    return sorted(rows.values(), key=lambda row: (row.rank is None, row.rank or 0, row.login))


def round_grades(contest: Contest, run: Run, outcomes: Collection[Outcome]) -> list[Grade]:
    """Return the `grades` of a stored round, less those of the revoked who took no part in it."""
    assert run.contest
    entrants, submissions = contest.settings.entrants, run.contest.submissions
    submitted = {each.name for each in submissions}
    state = RoundFiles(contest.folder, run.key).read_state()
    return grades(
        [each for each in entrants if not each.revoked or each.login in submitted],
        submissions,
        outcomes,
        state.remarks if state else {},
        SamplingDesign.of(run),
    )


def as_table(rows: list[Grade]) -> Iterator[str]:
    """Yield the lines of the grades, for a terminal."""
    width = max(len("login"), *(len(row.login) for row in rows))
    yield f"rank  {'login':{width}}   score    wins  losses   draws  name"
    for row in rows:
        if row.score is None:
            yield f"      {row.login:{width}}  {row.status:30}  {row.name}"
        else:
            forfeits = f"  ({row.forfeits:,} forfeited)" if row.forfeits else ""
            counts = f"{row.wins:8,}{row.losses:8,}{row.draws:8,}"
            start = f"{row.rank:4}  {row.login:{width}}  {row.score:6.1%}"
            yield f"{start}{counts}  {row.name}{forfeits}"


def as_csv(rows: Iterable[Grade]) -> bytes:
    """Return the grades as CSV, with the byte-order mark by which Excel recognises UTF-8."""
    text = StringIO()
    write_csv(text, [field.name for field in fields(Grade)], map(astuple, rows))
    return text.getvalue().encode("utf-8-sig")


def totals(outcomes: list[Outcome]) -> dict[str, object]:
    """Return the `battles` and `standings` of a command's JSON."""
    return {
        "battles": sum(outcome.battles for outcome in outcomes),
        "standings": [
            {"faction": name, "wins": score.wins, "losses": score.losses, "draws": score.draws}
            for name, score in standings(outcomes).items()
        ],
    }


def describe(pairing: Pairing) -> str:
    """Return one line with the wins and the duration of a finished pairing."""
    counts = OutcomeCounts()
    for batch in pairing.batches:
        counts.write(batch)
    scores = standings(counts.outcomes)
    wins = ", ".join(f"{name} won {score.wins}" for name, score in scores.items())
    return f"{wins}, of {pairing.battles} battles in {pairing.seconds:.1f} s"
