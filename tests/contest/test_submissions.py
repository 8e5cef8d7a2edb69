"""How submissions are found, copied and read, and how the grades are written."""

import csv
import io

import pytest

from vbattle_contest.folder import Entrant
from vbattle_contest.grading.submissions import find_folders
from vbattle_contest.standings import as_csv, grades
from vbattle_schemas.errors import InputError
from vbattle_schemas.files.contests import Submission
from vbattle_schemas.records.results import Outcome

ENTRANTS = [Entrant(name="Zoë Ray", login="zoe-ray"), Entrant(name="Al", login="al")]


def test_folders_go_by_login_or_name(tmp_path):
    for name in ("zoë ray", "al", ".git"):
        (tmp_path / name).mkdir()
    assert find_folders(tmp_path, ENTRANTS).keys() == {"zoe-ray", "al"}
    (tmp_path / "zoe-rai").mkdir()
    with pytest.raises(InputError, match="Did you mean 'zoe-ray'"):
        find_folders(tmp_path, ENTRANTS)
    (tmp_path / "zoe-rai").rename(tmp_path / "zoe-ray")
    with pytest.raises(InputError, match="both zoe-ray's"):
        find_folders(tmp_path, ENTRANTS)


def test_a_revoked_entrant_s_folder_is_left_out_and_accents_may_be_decomposed(tmp_path, caplog):
    for name in ("Zoe\u0308 Ray", "bo"):
        (tmp_path / name).mkdir()
    entrants = [*ENTRANTS, Entrant(name="Bo", login="bo", revoked=True)]
    assert find_folders(tmp_path, entrants).keys() == {"zoe-ray"}
    assert "since bo is revoked" in caplog.text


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
