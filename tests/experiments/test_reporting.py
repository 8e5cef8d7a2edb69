"""The options and the output that the experiments share, and their README."""

import json
import re
import subprocess
import sys

import pytest

from experiments.reporting import Claim, Heading, Parser, map_seed, mean_of, plain, report
from tests.support.paths import ROOT

FOLDER = ROOT / "experiments"


def rates(options):
    yield Heading(["Mind", "Wins", "Battles"])
    yield "one", mean_of([0.6, 0.6, 0.7, 0.8, 0.8]), plain(options.battles, ",")
    yield Claim("one wins most", 0.7, True)
    yield "other", mean_of([0.5]), ""


def seeds(options):
    yield Claim("the seed is even", options.seed, options.seed % 2 == 0)


def parse(*flags):
    parser = Parser("A test.", {"rates": rates, "seeds": seeds}, seed=11)
    parser.add_size("battles", 1000, quick=2, help="how many")
    return parser.parse(flags)


def test_tables_are_printed_in_markdown_and_claims_come_last(capsys):
    report(parse())
    assert capsys.readouterr().out.strip().splitlines() == [
        "| Mind | Wins | Battles |",
        "|---|---|---|",
        "| one | 70% ± 12 | 1,000 |",
        "| other | 50% ± inf |  |",
        "",
        "holds    0.700  one wins most",
        "FAILS   11.000  the seed is even",
    ]


def test_json_has_the_numbers_behind_each_cell_and_no_infinite_interval(capsys):
    report(parse("--only", "rates", "--json"))
    wins = pytest.approx({"value": 0.7, "low": 0.5758, "high": 0.8242}, abs=1e-4)
    assert json.loads(capsys.readouterr().out) == {
        "claims": [{"claim": "one wins most", "value": 0.7, "holds": True}],
        "rows": [
            {"name": "one", "measures": {"Wins": wins, "Battles": {"value": 1000}}},
            {"name": "other", "measures": {"Wins": {"value": 0.5}}},
        ],
    }


def test_quick_shrinks_only_the_sizes_that_are_not_given():
    assert (parse("--quick").battles, parse("--quick", "--battles", "7").battles) == (2, 7)


@pytest.mark.parametrize("flags", [["--battles", "0"], ["--seed", "-1"], ["--only", "all"]])
def test_a_bad_option_is_named(flags, capsys):
    with pytest.raises(SystemExit, match="2"):
        parse(*flags)
    assert f"argument {flags[0]}:" in capsys.readouterr().err


def test_seed_1_has_the_published_maps_and_other_seeds_share_none():
    maps = [[map_seed(101 + number, seed) for number in range(600)] for seed in range(4)]
    assert maps[1] == list(range(101, 701))
    assert len({seed for each in maps for seed in each if seed >= 0}) == 4 * 600


def test_a_script_runs_from_any_folder(tmp_path):
    command = [sys.executable, FOLDER / "search.py", "--quick"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert re.search(r"^(holds|FAILS) +\d\.\d+  mcts beats fencer", done.stdout, re.MULTILINE)


def test_the_readme_lists_every_page_and_script():
    scripts = [path for path in FOLDER.glob("*.py") if "def main(" in path.read_text("utf-8")]
    names = {path.name for path in [*scripts, *FOLDER.glob("*.md")]} - {"README.md"}
    assert names - set(re.findall(r"\w+\.\w+", (FOLDER / "README.md").read_text("utf-8"))) == set()
