"""How the grades are written."""

import csv
import io

from vbattle_contest.folder import Entrant
from vbattle_contest.standings import as_csv, grades
from vbattle_schemas.files.contests import Submission
from vbattle_schemas.records.results import Outcome


def test_grades_carry_the_roster_s_ids_and_addresses():
    al = Entrant(name="Al", login="al", student_id="007", email="al@example.edu")
    [row] = csv.DictReader(io.StringIO(as_csv(grades([al], [], [])).decode("utf-8-sig")))
    assert (row["student_id"], row["email"]) == ("007", "al@example.edu")


def test_equal_scores_share_a_rank_and_no_name_is_a_formula():
    names = {"a": "=SUM(A1)", "b": "Zoë, B", "c": "C", "d": "D", "e": "E"}
    submitted = [Submission(name=login, skipped=login == "d") for login in "abcd"]
    outcomes = [
        Outcome(0, ("a", "b"), 0, 0, 2),
        Outcome(1, ("a", "c"), 1, 2, 2),
        Outcome(2, ("c", "b"), 2, 1, 2),
    ]
    entrants = [Entrant(name=name, login=login) for login, name in names.items()]
    text = as_csv(grades(entrants, submitted, outcomes)).decode("utf-8-sig")
    assert [row[:5] for row in csv.reader(io.StringIO(text))] == [
        ["rank", "name", "login", "status", "score"],
        ["1", "'=SUM(A1)", "a", "graded", "0.75"],
        ["1", "Zoë, B", "b", "graded", "0.75"],
        ["3", "C", "c", "graded", "0.0"],
        ["", "D", "d", "skipped", ""],
        ["", "E", "e", "missing", ""],
    ]
