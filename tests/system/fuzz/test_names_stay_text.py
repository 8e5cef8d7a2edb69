"""A name is the same name in a database, a CSV file, a broker's headers and the terminal."""

import csv
import io
import re

import pytest

import vbattle
from vbattle_analysis.csv_safety import write_csv
from vbattle_broker.destinations import Destinations
from vbattle_recorder.store import Store
from vbattle_schemas.reading import printable
from vbattle_schemas.reading.messages import shown

ORDINARY = [
    "Jean\xa0Luc",
    "山田\u3000太郎",
    "\u0645\u06cc\u200c\u062e\u0648\u0627\u0647\u0645\u200f",
    "\U0001f469\u200d\U0001f680",
    "\U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
    "\U0001fa77",
]
COMMANDS = ["x'); DROP TABLE runs; --", "%s :name \\", "=1+1", "[bold]a", "a:b,/topic/#.*>"]
CONTROLS = ["\x1b[2J", "\x9b2J", "a\rb", "a\u2028b", "\u202egpj", "\u2066a", "\ud800", "\uffff"]


def as_cell(text):
    file = io.StringIO()
    write_csv(file, ["name"], [[text]])
    return list(csv.reader(io.StringIO(file.getvalue())))[1][0]


@pytest.mark.parametrize("name", ORDINARY, ids=ascii)
def test_what_a_script_or_an_emoji_is_spelt_with_is_kept(name):
    assert printable(f"{name}\n") == f"{name}\\n"
    assert as_cell(name) == name


@pytest.mark.parametrize("text", CONTROLS, ids=ascii)
def test_what_would_drive_a_terminal_or_reorder_a_line_is_spelt_out(text):
    assert printable(text) == as_cell(text) == ascii(text)[1:-1]


def test_an_error_shows_an_invisible_character_only_where_it_may_be_the_mistake():
    assert shown("hit\u200d") == "'hit\\u200d'"
    assert shown(ORDINARY[2]) == f"'{ORDINARY[2]}'"


@pytest.mark.parametrize("formula", ["=1+1", "\xa0=1+1", "\u3000@SUM(A1)", "-1"], ids=ascii)
def test_a_formula_is_inert_behind_any_space(formula):
    assert as_cell(formula) == f"'{formula}"


def test_a_name_is_one_plain_word_of_a_destination():
    names = [*ORDINARY, *COMMANDS, *CONTROLS, "a\ndestination:/queue/b\n\n\0"]
    queues = {Destinations().requests(name) for name in names}
    assert len(queues) == len(names)
    assert all(re.fullmatch(r"/queue/vbattle\.requests\.[\w-]+", q, re.ASCII) for q in queues)


def test_names_come_back_from_a_database_and_are_printed_as_they_were(tmp_path):
    from click.testing import CliRunner

    from vbattle.cli import program

    names, db = [*ORDINARY, *COMMANDS], tmp_path / "names.db"
    factions = {name: {"warriors": ["knight"]} for name in names}
    vbattle.run({"name": COMMANDS[0], "factions": factions, "stop": {"ticks": 5}}, db=db)
    with Store(db) as store:
        [result] = store.battles(store.run(COMMANDS[0]).key)
    assert list(result.lineup) == names
    report = CliRunner().invoke(program, ["report", "--db", str(db)], env={"COLUMNS": "200"})
    assert [name for name in names if name not in report.output] == []
