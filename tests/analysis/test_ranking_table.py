"""The terminal's table of ranked factions."""

import io
import re
from contextlib import redirect_stdout
from unittest import mock

import pytest
from rich.cells import cell_len

from vbattle_analysis.ranking_table import print_ranking


def printed(rows, merits=None, width=80, encoding="utf-8", is_terminal=False):
    file = io.TextIOWrapper(io.BytesIO(), encoding)
    file.isatty = lambda: is_terminal
    with redirect_stdout(file), mock.patch.dict("os.environ", COLUMNS=str(width), TERM="xterm"):
        print_ranking(rows, merits or range(len(rows)), bold="Wins")
    file.seek(0)
    return file.read().strip("\n").splitlines()


def test_columns_are_aligned_and_equals_share_a_place():
    rows = {"red": {"Wins": "1,200"}, "[b]漢": {"Wins": "1,200"}, "x\x1b": {"Wins": "7"}}
    assert printed(rows, [2, 2, 1]) == [
        "    Faction   Wins",
        " ─────────────────",
        " 1  red      1,200",
        " 1  [b]漢    1,200",
        " 3  x\\x1b        7",
    ]


@pytest.mark.parametrize("name", ["word " * 12 + "end", "x" * 90, "漢" * 40])
def test_a_long_name_is_folded_to_fit_and_loses_no_letter(name):
    _, _, *lines = printed({name: {"Wins": "1,200"}}, width=40)
    assert max(map(cell_len, lines)) <= 40
    assert "".join("".join(lines).split()).replace("1,200", "") == "1" + "".join(name.split())


def test_a_figure_is_never_folded_or_cut():
    row = {"Battles": "1,000,000", "95% interval": "94.6–97.9"}
    assert printed({"red": row}, width=20)[-1].split() == ["1", "red", *row.values()]


def test_a_terminal_without_dashes_gets_hyphens():
    _, rule, row = printed({"col·legi": {"95% interval": "94.6–97.9"}}, encoding="latin-1")
    assert set(rule) == {" ", "-"} and row.split() == ["1", "col·legi", "94.6-97.9"]


def test_a_terminal_gets_the_same_text_with_styles():
    rows = {"[b]:x:": {"Wins": "1,200", "Draws": "3"}}
    styled = printed(rows, width=20, is_terminal=True)
    assert "\x1b[1m1,200\x1b[0m" in styled[-1]
    assert [re.sub("\x1b.*?m", "", line) for line in styled] == printed(rows, width=20)
