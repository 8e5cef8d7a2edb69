"""What each field accepts, and what is said of the rest."""

from operator import attrgetter

import pytest

from tests.support.files import edited, refusal, write
from vbattle_runner.tournament.loader import load_tournament, load_warrior

pytestmark = pytest.mark.usefixtures("among_samples")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *(("hit: 0.8", f"hit: {text}") for text in ("80%", "80\xa0%", "0,8", "'0.8'", ".8")),
        *(("hp: 100", f"hp: {text}") for text in ("1e2", "1_00", "100.0", "0100", "“100”")),
        *(("offensive", word) for word in ("attack", "offence", "Offense")),
        *(("defensive", word) for word in ("defence", "defense")),
        ("misc", "miscellaneous"),
        ("true", "yes"),
        ("grants: loaded", "grants: [loaded]"),
        ("[2, 7]", "2-7"),
    ],
)
def test_other_spellings_mean_the_same(old, new):
    clean = load_warrior("knight.yaml")
    assert load_warrior(edited("knight.yaml", old, new)) == clean


def test_shorthands_are_expanded():
    tournament = load_tournament("lenient.yaml").tournament
    fields = attrgetter("name", "battles", "series", "pairing", "swap_sides", "time", "replays")
    assert fields(tournament) == ("lenient", 1_000_000, 10, "round_robin", True, None, 0)
    warrior = tournament.factions["1"].warriors[0].warrior
    assert (warrior.name, warrior.tags) == ("7", ["foot", "light"])
    assert warrior.actions["poke"].range == (1, 3)


def test_a_percentage_is_exactly_its_decimal():
    warrior = load_warrior(edited("knight.yaml", "hit: 0.8", "hit: 57.7%"))
    assert warrior.actions["jab"].hit == 0.577


def test_a_name_that_looks_like_a_number_keeps_its_digits():
    assert load_warrior(edited("knight.yaml", "knight", "1.10")).name == "1.10"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("hit: 0.8", "hitt: 0.8", "10: actions.jab.hitt: unknown key. Did you mean 'hit'?"),
        ("    hit: 0.8\n", "", "6: actions.jab.hit: is required."),
        (
            "hit: 0.8",
            "hit: 80",
            "10: actions.jab.hit: should be at most 1, not 80. Did you mean 80%?",
        ),
        ("hit: 0.8", "hit: true", "10: actions.jab.hit: should be a number, not true."),
        ("hit: 0.8", "hit: nan", "10: actions.jab.hit: should be a finite number, not 'nan'."),
        ("hp: 100", "hp: true", "2: hp: should be a number, not true."),
        ("hp: 100", "hp: 1.5", "2: hp: should be a whole number, not 1.5."),
        ("hp: 100", "hp:", "2: hp: should be a whole number, not empty."),
        ("hp: 100", "hp: 1,000", "2: hp: the comma in 1,000 could mark thousands or decimals."),
        ("hp: 100", "hp: 1.000", "2: hp: the point in 1.000 could mark thousands or decimals."),
        ("hp: 100", "hp: 100%", "2: hp: should be a whole number, not a percentage."),
        ("{hp: 6,", "{hp:6,", "11: actions.jab.damage.hp:6: unknown key. Put a space after"),
        ("[2, 7]", "[7, 2]", "14: actions.shoot: range is [least, greatest]"),
        ("kind: misc", "kind: mics", "13: actions.load: kind should be one of offensive, "),
        ("kind: misc", "knid: misc", "13: actions.load: needs a 'kind'. Is 'knid' a misspelling?"),
        ("knight", '"a\\eb"', "1: name: a name cannot hold line breaks"),
        ("ep: 60", 'ep: 60\n"\\e[2J": 1', "4: \\x1b[2J: unknown key. The keys here are name, hp,"),
    ],
)
def test_a_bad_field_gets_its_line_and_cause(old, new, message):
    error = refusal(load_warrior, edited("knight.yaml", old, new))
    assert error.startswith(f"knight.yaml:{message}")


def test_problems_are_listed_together_and_once_each():
    edited("knight.yaml", "hp: 100", "hp: lots")
    assert refusal(load_tournament, edited("duel.yaml", "ticks", "tick")).splitlines() == [
        "several problems:",
        "  duel.yaml:5: stop.tick: unknown key. Did you mean 'ticks'?",
        "  knight.yaml:2: hp: should be a whole number, not 'lots'.",
    ]


def test_a_flood_of_problems_is_cut_short():
    text = "".join(f"key{number}: 1\n" for number in range(500))
    lines = refusal(load_warrior, write("a.yaml", text)).splitlines()
    assert (len(lines), lines[-1]) == (22, "  and more.")


def test_a_list_with_a_gap_in_its_indexes_is_refused():
    message = refusal(load_tournament, edited("duel.properties", "[0]", "[2]"))
    assert "factions.no.warriors: a list's items are numbered from 0 with no gaps" in message
